import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'test/console',
  testMatch: '*.spec.ts',
  globalSetup: [
    './test/support/global-setup.ts',
    './test/support/quick-children.ts',
    './test/console/support/set-up.ts',
  ],
  outputDir: `${process.env.BELFRY_DESKTOP_OUT ?? 'test-results/console'}-results`,
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  // Limits for a loaded machine. No test waits them out.
  timeout: 240_000,
  expect: { timeout: 45_000 },
});
