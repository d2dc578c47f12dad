// `npm test`: installs and builds what is missing, runs both suites at once, and ends with one line of totals.
// With `--quick`, it runs the quick part of vitest's suite alone.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { parseArgs } from 'node:util';
import { buildDesktop, buildTypes } from './build-steps.js';
import { bundle } from './bundle.js';
import { obtainElectron } from './electron.js';
import { installPackages, main, packageBin, readJson, root } from './project.js';

const REPORTS = 'test-results/reports';
const totals = { passed: 0, failed: 0, skipped: 0 };

/** A runner that fails with no failed test to show for it, as on a crash, counts as one failure. */
async function count(runner, report, read) {
  const [status] = await once(runner, 'exit');
  const found = existsSync(join(root, report))
    ? read(readJson(report))
    : { passed: 0, failed: 0, skipped: 0 };
  totals.passed += found.passed;
  totals.failed += Math.max(found.failed, status === 0 ? 0 : 1);
  totals.skipped += found.skipped;
}

function runVitest(...options) {
  const report = `${REPORTS}/vitest.json`;
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
  const args = [packageBin('vitest'), 'run', ...reporters, ...options];
  return count(spawn(process.execPath, args, { cwd: root, stdio: 'inherit' }), report, (result) => ({
    passed: result.numPassedTests,
    failed: result.numFailedTests,
    skipped: result.numPendingTests,
  }));
}

function whyNoWindow() {
  try {
    obtainElectron();
  } catch (error) {
    return error.message;
  }
  const lacksDisplay = process.platform === 'linux' && spawnSync('Xvfb', ['-help']).error;
  return lacksDisplay ? 'Xvfb is not installed. Install it with: apt-get install xvfb' : undefined;
}

/** Builds the console, if its tests can run here. */
async function prepareWindow() {
  const obstacle = whyNoWindow();
  if (obstacle) {
    console.error(`\nSKIPPING THE CONSOLE'S TESTS: ${obstacle}\n`);
    totals[process.env.CI === 'true' ? 'failed' : 'skipped']++;
    return false;
  }
  await buildDesktop();
  return true;
}

/** Its output is held back until `turn` has come, so that the two runners' reports do not mix. */
async function runPlaywright(turn) {
  const report = `${REPORTS}/playwright.json`;
  const env = { ...process.env, BELFRY_DESKTOP_BUILT: '1', PLAYWRIGHT_JSON_OUTPUT_FILE: join(root, report) };
  const args = [packageBin('@playwright/test', 'playwright'), 'test', '--reporter=list,json'];
  const runner = spawn(process.execPath, args, { cwd: root, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const held = new PassThrough();
  for (const stream of [runner.stdout, runner.stderr]) stream.on('data', (bytes) => held.write(bytes));
  const counted = count(runner, report, ({ stats }) => ({
    passed: stats.expected,
    failed: stats.unexpected + stats.flaky,
    skipped: stats.skipped,
  }));
  runner.on('close', () => held.end());
  await turn;
  for await (const bytes of held) process.stdout.write(bytes);
  await counted;
}

async function runEverything() {
  await buildTypes();
  const hasWindow = await prepareWindow();
  const vitest = runVitest();
  await Promise.all([vitest, hasWindow && runPlaywright(vitest)]);
}

await main(async () => {
  const { quick } = parseArgs({ strict: false, options: { quick: { type: 'boolean' } } }).values;
  installPackages();
  await bundle();
  rmSync(join(root, REPORTS), { recursive: true, force: true });
  mkdirSync(join(root, REPORTS), { recursive: true });
  await (quick ? runVitest('--mode=quick') : runEverything());
  if (totals.skipped > 0)
    console.log(`\n${totals.skipped} skipped. The lines above that start with SKIPPING say why.`);
  console.log(`\n${totals.passed} passed, ${totals.failed} failed`);
  return totals.failed === 0 ? 0 : 1;
});
