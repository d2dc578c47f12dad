import { defineConfig } from '@playwright/test';
import tests from '../../playwright.config.ts';

const fromRoot = (path: string): string => `../../${path}`;

export default defineConfig({
  ...tests,
  testDir: '.',
  testMatch: 'take.ts',
  globalSetup: [tests.globalSetup ?? []].flat().map(fromRoot),
  outputDir: fromRoot('test-results/screenshots'),
  timeout: 600_000,
});
