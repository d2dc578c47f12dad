// These scripts are plain JavaScript, and import packages late, since they also run before `npm install`.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = dirname(dirname(fileURLToPath(import.meta.url)));

export function readJson(...parts) {
  return JSON.parse(readFileSync(join(root, ...parts), 'utf8'));
}

/** Runs a program in the project's folder, and gives its exit status. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) throw new Error(`Cannot run ${command}: ${error.message}`);
  return status ?? 1;
}

export function mustRun(command, args, options) {
  if (run(command, args, options) !== 0) throw new Error(`This failed: ${command} ${args.join(' ')}`);
}

/** The script behind a package's command, which Node can run on any system. */
export function packageBin(name, command = name) {
  const { bin } = readJson('node_modules', name, 'package.json');
  return join(root, 'node_modules', name, typeof bin === 'string' ? bin : bin[command]);
}

/** Installs the locked packages, unless each is already there in its version. */
export function installPackages() {
  const { packages } = readJson('package-lock.json');
  const wanted = Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies });
  const installed = (path) =>
    existsSync(join(root, path, 'package.json')) &&
    readJson(path, 'package.json').version === packages[path].version;
  if (wanted.every((name) => installed(`node_modules/${name}`))) return;
  console.error('Installing packages...');
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  mustRun('npm', args, { shell: process.platform === 'win32', stdio: ['ignore', 2, 2] });
}

/** Runs a script's work. Its result is the exit status, and a failure is one plain message. */
export async function main(work) {
  try {
    process.exitCode = (await work()) ?? 0;
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
