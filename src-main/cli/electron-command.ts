import { pathToFileURL } from 'node:url';
import { packageFile } from '../store/package-files.ts';

/** The Electron program, and the switches that it needs here. It is downloaded on first use. */
export async function electronCommand(): Promise<[program: string, ...switches: string[]]> {
  const script = pathToFileURL(packageFile('scripts', 'electron.js')).href;
  const { obtainElectron }: { obtainElectron(): string } = await import(/* @vite-ignore */ script);
  const program = obtainElectron();
  // Chromium refuses to start its sandbox as root.
  return process.getuid?.() === 0 ? [program, '--no-sandbox'] : [program];
}
