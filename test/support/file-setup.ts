import { afterAll, vi } from 'vitest';
import { cleanUpNow } from './scratch.ts';

// The next file runs in the same process.
afterAll(async () => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  await cleanUpNow();
});
