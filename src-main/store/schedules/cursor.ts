import type { Schedule } from '../../model/schedules/schedule.ts';
import type { Calendars } from '../../schedule/calendars.ts';
import { compileSchedule, holidaySetsUsedBy } from '../../schedule/compile-schedule.ts';
import { adjustCursor } from '../../schedule/cursor.ts';
import type { Span } from '../../schedule/times-outside.ts';
import type { Occurrence } from '../../schedule/timetable.ts';
import type { Database } from '../database.ts';
import { type Calendar, readPastCalendars } from '../holidays/calendar.ts';

export interface StoredCursor {
  through: number;
  spent: number[];
  since: number;
  taken: Span[] | null;
  calendarVersion: number;
}

export type CurrentCursor = (
  schedule: Schedule,
  cursor: StoredCursor,
) => { spent: number[]; missed: Occurrence[] };

/** Reads what is needed to carry these cursors over any holiday changes that they have not met yet. */
export async function currentCursors(
  db: Database,
  calendar: Calendar,
  cursors: StoredCursor[],
): Promise<CurrentCursor> {
  const past = new Map<number, Calendars>();
  for (const version of new Set(cursors.map((cursor) => cursor.calendarVersion))) {
    if (version < calendar.version) past.set(version, await readPastCalendars(db, version));
  }
  return (schedule, cursor) => {
    const before = past.get(cursor.calendarVersion);
    if (!before || holidaySetsUsedBy(schedule).length === 0) return { spent: cursor.spent, missed: [] };
    return adjustCursor(
      cursor,
      compileSchedule(schedule, before),
      compileSchedule(schedule, calendar.calendars),
    );
  };
}
