// `npm start`: installs and builds what is missing, then becomes `belfry console`.
import { buildDesktop } from './build-steps.js';
import { bundle } from './bundle.js';
import { installPackages, main } from './project.js';

/** A signal to npm alone ends the shell that npm started, and never arrives here. So losing that shell counts as one. */
function stopWithParent(parent) {
  const watch = setInterval(
    () => process.ppid !== parent && process.kill(process.pid, 'SIGTERM'),
    500,
  ).unref();
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      clearInterval(watch);
      if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
    });
  }
}

await main(async () => {
  const parent = process.ppid;
  installPackages();
  await bundle();
  await buildDesktop();
  stopWithParent(parent);
  process.argv.splice(2, 0, 'console');
  // In this same process, so that signals reach it directly.
  await import('../dist/cli.js');
  return process.exitCode;
});
