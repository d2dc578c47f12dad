import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buildDesktop } from '../../../scripts/build-steps.js';
import { bundle } from '../../../scripts/bundle.js';

/** Builds the desktop program and, on Linux, gives the tests a display of their own. */
export default async function setUp() {
  if (!process.env.BELFRY_DESKTOP_BUILT) await bundle().then(buildDesktop);
  if (process.platform !== 'linux') return;
  const display = spawn(
    'Xvfb',
    ['-displayfd', '1', '-screen', '0', '2000x1200x24', '-nolisten', 'tcp', '-noreset'],
    {
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  );
  await once(display, 'spawn').catch(() => {
    throw new Error('The console tests need Xvfb. Install it with: apt-get install xvfb');
  });
  const [number] = await once(display.stdout, 'data');
  process.env.DISPLAY = `:${String(number).trim()}`;
  delete process.env.WAYLAND_DISPLAY;
  return () => void display.kill();
}
