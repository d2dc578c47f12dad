import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BelfryError } from '../../../model/errors.ts';
import type { Database } from '../../database.ts';
import { privateFolder } from '../../home.ts';
import { writeBackup } from './backup-file.ts';
import { counting, dump, type OnRows } from './dump.ts';

interface Destination {
  home: string;
  /** A file, or a folder to put a dated file in. By default, the folder `backups` in `home`. */
  path?: string;
  overwrite?: boolean;
}

/** Gives the path of the file that it wrote. */
export async function backUp(
  db: Database,
  destination: Destination,
  onRows: OnRows = () => {},
): Promise<string> {
  const path = resolve(destination.path ?? privateFolder(join(destination.home, 'backups')));
  const stamp = new Date().toISOString().replace(/[-:]/g, '');
  const file = existsSync(path) && statSync(path).isDirectory() ? join(path, `belfry-${stamp}.backup`) : path;
  if (existsSync(file) && !destination.overwrite) {
    throw new BelfryError('refused', `${file} exists.`, { remedy: 'overwrite-file' });
  }
  await dump(db, (parts) => writeBackup(file, counting(parts, onRows)));
  return file;
}
