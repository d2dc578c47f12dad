import { unlessFresh } from './bundle.js';
import { mustRun, packageBin } from './project.js';

const toStandardError = { stdio: ['ignore', 2, 2] };

export function buildDesktop() {
  const sources = ['src-main', 'src-preload', 'src-renderer', 'electron.vite.config.ts', 'package-lock.json'];
  return unlessFresh(process.env.BELFRY_DESKTOP_OUT ?? 'out/desktop', sources, () => {
    console.error('Building the console...');
    mustRun(process.execPath, [packageBin('electron-vite'), 'build', '--logLevel', 'error'], toStandardError);
  });
}

/** The library's type declarations. */
export function buildTypes() {
  return unlessFresh('dist/types', ['src-main', 'db', 'package-lock.json'], () =>
    mustRun(
      process.execPath,
      [packageBin('typescript', 'tsc'), '-p', 'tsconfig.library.json'],
      toStandardError,
    ),
  );
}
