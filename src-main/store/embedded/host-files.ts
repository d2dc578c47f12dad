import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Where a running host can be found. */
export interface HostAddress {
  pid: number;
  socket: string;
}

export type HostFiles = Record<
  'folder' | 'data' | 'lock' | 'address' | 'log' | 'snapshots' | 'snapshotLock',
  string
>;

/** The embedded database's files. Their folder is private even if `home` is not. */
export function hostFiles(home: string): HostFiles {
  const folder = join(home, 'embedded');
  return {
    folder,
    data: join(folder, 'data'),
    lock: join(folder, 'host.lock'),
    address: join(folder, 'host.json'),
    log: join(folder, 'host.log'),
    snapshots: join(folder, 'snapshots'),
    snapshotLock: join(folder, 'snapshots.lock'),
  };
}

/** The last host to have started, which may have died since. */
export function readHostAddress(files: HostFiles): HostAddress | undefined {
  try {
    return JSON.parse(readFileSync(files.address, 'utf8'));
  } catch {
    return undefined;
  }
}
