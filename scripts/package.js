// `npm run package`: builds the desktop program for this OS into release/. Arguments go to electron-builder.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { obtainElectron } from './electron.js';
import { installPackages, main, mustRun, packageBin, root, run } from './project.js';

/** On Linux, the Electron that is already here, since its own download may be out of reach. */
function localElectron(args) {
  if (process.platform !== 'linux' || args.some((arg) => /^(--(win|mac|arm)|-[wm])/.test(arg))) return [];
  const folder = dirname(obtainElectron());
  if (!existsSync(join(folder, 'version'))) return [];
  const version = readFileSync(join(folder, 'version'), 'utf8').trim().replace(/^v/, '');
  return [`--config.electronDist=${folder}`, `--config.electronVersion=${version}`];
}

await main(() => {
  const args = process.argv.slice(2);
  installPackages();
  mustRun(process.execPath, [join(root, 'scripts', 'build.js'), '--clean']);
  return run(process.execPath, [packageBin('electron-builder'), ...localElectron(args), ...args]);
});
