// `npm start`: installs and builds what is missing, then becomes `belfry console`, or with no display `belfry doer`.
import { buildDesktop } from './build-steps.js';
import { bundle } from './bundle.js';
import { installPackages, main } from './project.js';

const hasDisplay =
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

await main(async () => {
  installPackages();
  await bundle();
  if (hasDisplay) await buildDesktop();
  else console.error('There is no display, so Belfry runs as a headless Doer. Ctrl-C stops it.');
  process.argv.splice(2, 0, hasDisplay ? 'console' : 'doer');
  // In this same process, so that signals reach it directly.
  await import('../dist/cli.js');
  return process.exitCode;
});
