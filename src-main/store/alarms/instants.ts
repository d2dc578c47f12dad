import type { ZoneOffsets } from '../../model/time/zone-offsets.ts';
import { call, json } from '../call.ts';
import type { Database } from '../database.ts';

export interface UntimedDeadline {
  id: number;
  timeOfDay: string;
  zone: string;
  /** The first deadline after this is wanted. */
  since: number;
}

export type TimedDeadline = { id: number; dueAt: number } | { id: number; error: string };

export function timeDeadlines(db: Database, deadlines: TimedDeadline[]): Promise<void> {
  return call(db, 'doer_time_deadlines', { items: json(deadlines) });
}

/** A zone with no offsets keeps those that it has. Gives how many were not locked. */
export function refreshZones(
  db: Database,
  zones: ({ name: string } & Partial<ZoneOffsets>)[],
): Promise<number> {
  return call(db, 'doer_refresh_zones', { items: json(zones) });
}
