// `npm test`: installs and builds what is missing, runs both suites, and ends with one line of totals.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildDesktop, buildTypes } from './build-steps.js';
import { bundle } from './bundle.js';
import { obtainElectron } from './electron.js';
import { installPackages, main, packageBin, readJson, root, run } from './project.js';

const REPORTS = 'test-results/reports';
const totals = { passed: 0, failed: 0, skipped: 0 };

/** A runner that fails with no failed test to show for it, as on a crash, counts as one failure. */
function count(status, report, read) {
  const found = existsSync(join(root, report))
    ? read(readJson(report))
    : { passed: 0, failed: 0, skipped: 0 };
  totals.passed += found.passed;
  totals.failed += Math.max(found.failed, status === 0 ? 0 : 1);
  totals.skipped += found.skipped;
}

function runVitest() {
  const report = `${REPORTS}/vitest.json`;
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
  count(run(process.execPath, [packageBin('vitest'), 'run', ...reporters]), report, (result) => ({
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

async function runPlaywright() {
  const obstacle = whyNoWindow();
  if (obstacle) {
    console.error(`\nSKIPPING THE CONSOLE'S TESTS: ${obstacle}\n`);
    totals[process.env.CI === 'true' ? 'failed' : 'skipped']++;
    return;
  }
  await buildDesktop();
  const report = `${REPORTS}/playwright.json`;
  const env = { ...process.env, BELFRY_DESKTOP_BUILT: '1', PLAYWRIGHT_JSON_OUTPUT_FILE: join(root, report) };
  const args = [packageBin('@playwright/test', 'playwright'), 'test', '--reporter=list,json'];
  count(run(process.execPath, args, { env }), report, ({ stats }) => ({
    passed: stats.expected,
    failed: stats.unexpected + stats.flaky,
    skipped: stats.skipped,
  }));
}

await main(async () => {
  installPackages();
  await bundle();
  await buildTypes();
  rmSync(join(root, REPORTS), { recursive: true, force: true });
  mkdirSync(join(root, REPORTS), { recursive: true });
  runVitest();
  await runPlaywright();
  if (totals.skipped > 0)
    console.log(`\n${totals.skipped} skipped. The lines above that start with SKIPPING say why.`);
  console.log(`\n${totals.passed} passed, ${totals.failed} failed`);
  return totals.failed === 0 ? 0 : 1;
});
