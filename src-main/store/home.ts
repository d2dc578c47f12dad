import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { BelfryError, messageOf } from '../model/errors.ts';

/** Where local files live: `chosen`, else `BELFRY_HOME`, else the OS's usual place. */
export function homePath(chosen?: string): string {
  return resolve(chosen || process.env.BELFRY_HOME || usualPlace());
}

/** The same folder, created if it is missing. */
export function belfryHome(chosen?: string): string {
  return privateFolder(homePath(chosen));
}

/** Creates, if it is missing, a folder that only this user can open. */
export function privateFolder(path: string): string {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return path;
  } catch (error) {
    const advice = 'Set BELFRY_HOME to a folder that you can write to.';
    throw new BelfryError('refused', `Cannot create the folder ${path}: ${messageOf(error)}. ${advice}`);
  }
}

function usualPlace(): string {
  const { LOCALAPPDATA, XDG_DATA_HOME } = process.env;
  if (process.platform === 'win32')
    return join(LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'Belfry');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Belfry');
  return join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'belfry');
}
