import { call } from '../call.ts';
import type { Views } from '../catalog/types.ts';
import type { Database } from '../database.ts';
import { read } from '../read.ts';

type WindowRow = Views['maintenanceList'];

/** Those that end last come first. */
export function readMaintenanceWindows(db: Database, limit: number, id?: number): Promise<WindowRow[]> {
  const query = read(db).selectFrom('maintenanceList').selectAll().orderBy('endsAt', 'desc').limit(limit);
  return (id ? query.where('id', '=', id) : query).execute();
}

export function readWindowsEndingAfter(
  db: Database,
  instant: string,
): Promise<Pick<WindowRow, 'groupName' | 'startsAt' | 'endsAt' | 'reason'>[]> {
  return read(db)
    .selectFrom('maintenanceList')
    .select(['groupName', 'startsAt', 'endsAt', 'reason'])
    .where('endsAt', '>', instant)
    .execute();
}

/** Without a group, for every task. Gives the window's id. */
export function startMaintenance(
  db: Database,
  { group, reason, from, until }: { group?: string; reason: string; from: string; until: string },
): Promise<number> {
  return call(db, 'start_maintenance', { of_group: group ?? null, reason, starts_at: from, ends_at: until });
}

export function endMaintenance(db: Database, id: number): Promise<void> {
  return call(db, 'end_maintenance', { window_id: id });
}
