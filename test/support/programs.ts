import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { announceSkip } from './conditions.ts';

export function findProgram(name: string): string | undefined {
  if (isAbsolute(name)) return existsSync(name) ? name : undefined;
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', '/usr/local/sbin'];
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  return folders.map((folder) => join(folder, file)).find((path) => existsSync(path));
}

/**
 * The path of a program that a suite needs, for `describe.skipIf(!path)`. A missing one is announced, and
 * under CI is a failure.
 */
export function requireProgram(name: string, installCommand: string): string | undefined {
  const path = findProgram(name);
  if (path) return path;
  const message = `${name} is not installed. Install it with: ${installCommand}`;
  if (process.env.CI === 'true') throw new Error(message);
  announceSkip(message);
  return undefined;
}
