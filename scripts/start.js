// `npm start`: installs and builds what is missing, then becomes `belfry console`.
import { buildDesktop } from './build-steps.js';
import { bundle } from './bundle.js';
import { installPackages, main } from './project.js';

await main(async () => {
  installPackages();
  await bundle();
  await buildDesktop();
  process.argv.splice(2, 0, 'console');
  // In this same process, so that signals reach it directly.
  await import('../dist/cli.js');
  return process.exitCode;
});
