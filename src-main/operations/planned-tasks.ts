import { setImmediate } from 'node:timers/promises';
import type { TaskRow } from '../../db/views.ts';
import { remembered } from '../model/remembered.ts';
import { type Schedule, scheduleSchema } from '../model/schedule.ts';
import type { Calendars } from '../schedule/calendars.ts';
import { compileSchedule } from '../schedule/compile-schedule.ts';
import { adjustCursor, type Cursor, remaining } from '../schedule/cursor.ts';
import type { Timetable } from '../schedule/timetable.ts';
import { type Calendar, readPastCalendars } from '../store/calendar.ts';
import type { Database } from '../store/database.ts';
import { readAllTasks, type TaskFilter } from '../store/tasks.ts';

/** Tasks that have the same times, which are therefore worked out once. */
export interface PlannedTasks {
  tasks: { name: string; group: string }[];
  schedule: Schedule;
  cursor: Pick<Cursor, 'spent' | 'since'>;
  /** Less the runs that have happened early. */
  timetable: Timetable;
}

const LONGEST_TURN_MS = 10;
/** A task older than this has had every run that a change of holidays could still move. */
const SETTLED_MS = 62 * 86_400_000;

/** Gives a function to await in a long loop, so that a Doer in the same process still starts jobs on time. */
export function turnTaker(): () => Promise<void> | undefined {
  let turnEnds = performance.now() + LONGEST_TURN_MS;
  const giveWay = async (): Promise<void> => {
    await setImmediate();
    turnEnds = performance.now() + LONGEST_TURN_MS;
  };
  return () => (performance.now() < turnEnds ? undefined : giveWay());
}

/** Gives a function for a task's spent runs, as a Doer will find them once it has seen the latest holidays. */
export function spentReader(
  db: Database,
  calendar: Calendar,
): (row: TaskRow, schedule: Schedule) => Promise<number[]> {
  const pastCalendars = remembered(
    100,
    (version: number): Promise<Calendars> => readPastCalendars(db, version),
  );
  return async ({ cursor }, schedule) => {
    const timetable = compileSchedule(schedule, calendar.calendars);
    if (!cursor || cursor.calendarVersion === calendar.version || !timetable.movable)
      return cursor?.spent ?? [];
    const past = await pastCalendars(cursor.calendarVersion);
    const before = usable(() => compileSchedule(schedule, past));
    return before ? adjustCursor(cursor, before, timetable).spent : cursor.spent;
  };
}

/** Nothing for a schedule that cannot be used. Such a task has the status `error`, and no times. */
export function usable(compile: () => Timetable): Timetable | undefined {
  try {
    return compile();
  } catch {
    return undefined;
  }
}

export async function readPlannedTasks(
  db: Database,
  calendar: Calendar & { now: number },
  filter: TaskFilter,
): Promise<PlannedTasks[]> {
  const checked = remembered(
    20_000,
    (json: string) => scheduleSchema.safeParse(JSON.parse(json)).data ?? null,
  );
  const [spentOf, takeTurns] = [spentReader(db, calendar), turnTaker()];
  const alike = new Map<string, PlannedTasks>();
  for await (const rows of readAllTasks(db, filter)) {
    for (const row of rows) {
      await takeTurns();
      const json = JSON.stringify(row.definition.schedule ?? null);
      const schedule = checked(json);
      const whole = schedule && usable(() => compileSchedule(schedule, calendar.calendars));
      if (!schedule || !whole) continue;
      const since = row.cursor?.since ?? calendar.now;
      const cursor = {
        spent: await spentOf(row, schedule),
        since: whole.movable && since > calendar.now - SETTLED_MS ? since : undefined,
      };
      const key = `${json} ${cursor.since} ${cursor.spent}`;
      const planned = alike.get(key) ?? { tasks: [], schedule, cursor, timetable: remaining(whole, cursor) };
      planned.tasks.push({ name: row.name, group: row.groupName });
      alike.set(key, planned);
    }
  }
  return [...alike.values()];
}
