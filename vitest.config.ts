import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/file-setup.ts',
    // Generous, since tests wait on conditions: these only end one that hangs.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
