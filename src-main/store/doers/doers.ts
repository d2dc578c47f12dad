import type { Views } from '../catalog/types.ts';
import type { Database } from '../database.ts';
import { read } from '../read.ts';

export type DoerRow = Views['doerList'];

export function readDoers(db: Database): Promise<DoerRow[]> {
  return read(db).selectFrom('doerList').selectAll().orderBy('name').orderBy('startedAt').execute();
}

export function readLiveDoers(db: Database): Promise<DoerRow[]> {
  return read(db).selectFrom('doerList').selectAll().where('status', '=', 'alive').execute();
}
