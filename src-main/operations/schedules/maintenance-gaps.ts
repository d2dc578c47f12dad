import { SYSTEM_GROUP } from '../../model/access/rights.ts';
import { remembered } from '../../model/remembered.ts';
import type { Gap } from '../../schedule/coming.ts';
import type { Database } from '../../store/database.ts';
import { readWindowsEndingAfter } from '../../store/runs/maintenance.ts';

export type GapsOfGroup = (group: string) => Gap[];

/** Each group's maintenance windows from an instant on. Groups that have the same ones share one list. */
export async function readMaintenanceGaps(db: Database, fromMs: number): Promise<GapsOfGroup> {
  const windows = await readWindowsEndingAfter(db, new Date(fromMs).toISOString());
  const named = new Set<string | null>([SYSTEM_GROUP, ...windows.map(({ groupName }) => groupName)]);
  const gapsOf = remembered(Infinity, (group: string | null) =>
    windows
      .filter(({ groupName }) => groupName === group || (groupName === null && group !== SYSTEM_GROUP))
      .map(({ startsAt, endsAt, reason }) => ({
        fromMs: Date.parse(startsAt),
        untilMs: Date.parse(endsAt),
        reason,
      })),
  );
  return (group) => gapsOf(named.has(group) ? group : null);
}
