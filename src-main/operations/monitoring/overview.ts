import * as z from 'zod';
import { readCalendar } from '../../store/holidays/calendar.ts';
import { operation } from '../operation.ts';
import { readPlannedTasks, turnTaker } from '../schedules/planned-tasks.ts';

const HOUR_MS = 3_600_000;

/** How many planned times are still to come in this UTC hour, and in each that follows. */
export const plannedPerHour = operation(
  z.strictObject({ hours: z.int().min(1).max(48) }),
  async ({ db }, { hours }) => {
    const calendar = await readCalendar(db);
    const thisHour = Math.floor(calendar.now / HOUR_MS) * HOUR_MS;
    const counted = Array.from({ length: hours }, (_none, index) => ({
      start: thisHour + index * HOUR_MS,
      count: 0,
    }));
    const dueBefore = new Date(thisHour + hours * HOUR_MS).toISOString();
    const takeTurns = turnTaker();
    for (const { tasks, timetable } of await readPlannedTasks(db, calendar, {
      status: 'active',
      dueBefore,
    })) {
      await takeTurns();
      for (const hour of counted) {
        const after = Math.max(calendar.now, hour.start - 1);
        hour.count += tasks.length * (timetable.summarize(after, hour.start + HOUR_MS - 1)?.count ?? 0);
      }
    }
    return counted.map(({ start, count }) => ({ hour: new Date(start).toISOString(), count }));
  },
);
