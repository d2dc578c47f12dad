import { messageOf } from '../model/errors.ts';
import { offsetsAround } from '../model/time/zone-offsets.ts';
import { nextDeadline } from '../schedule/next-deadline.ts';
import {
  refreshZones,
  type TimedDeadline,
  timeDeadlines,
  type UntimedDeadline,
} from '../store/alarms/instants.ts';
import type { Database } from '../store/database.ts';

/** Works out what the database asked for, since it knows no time zone. Returns whether it asked for anything. */
export async function supplyInstants(
  db: Database,
  { zones, deadlines, now }: { zones: string[]; deadlines: UntimedDeadline[]; now: number },
): Promise<boolean> {
  const offsets = zones.map((name) => ({ name, ...offsetsAround(now, name) }));
  const refreshed = zones.length > 0 ? await refreshZones(db, offsets) : 0;
  if (deadlines.length > 0) await timeDeadlines(db, deadlines.map(timeDeadline));
  return refreshed + deadlines.length > 0;
}

function timeDeadline({ id, since, timeOfDay, zone }: UntimedDeadline): TimedDeadline {
  try {
    return { id, dueAt: nextDeadline(since, timeOfDay, zone) };
  } catch (error) {
    return { id, error: messageOf(error) };
  }
}
