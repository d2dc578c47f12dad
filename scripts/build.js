// `npm run build`. With --clean, it first removes earlier builds, whose chunks must not be shipped.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildDesktop, buildTypes } from './build-steps.js';
import { bundle } from './bundle.js';
import { installPackages, main, root } from './project.js';

await main(async () => {
  // npm runs `prepare` at the end of an install, also of one that left out the build tools.
  if (process.env.npm_lifecycle_event !== 'prepare') installPackages();
  else if (!existsSync(join(root, 'node_modules', 'esbuild'))) return;
  if (process.argv.includes('--clean')) {
    for (const folder of ['dist', 'out']) rmSync(join(root, folder), { recursive: true, force: true });
  }
  await bundle();
  await buildTypes();
  await buildDesktop();
});
