import * as z from 'zod';
import { comingTimes } from '../../schedule/coming.ts';
import { readCalendar } from '../../store/holidays/calendar.ts';
import { operation } from '../operation.ts';
import { byName, isoTime } from '../schedules/forecast-rows.ts';
import { readPlannedTasks, turnTaker } from '../schedules/planned-tasks.ts';
import { list as listTasks } from '../tasks/tasks.ts';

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
    for (const { tasks, timetable, gaps } of await readPlannedTasks(db, calendar, {
      status: 'active',
      from: isoTime(calendar.now),
      dueBefore,
    })) {
      await takeTurns();
      const coming = comingTimes(gaps, timetable);
      for (const hour of counted) {
        const after = Math.max(calendar.now, hour.start - 1);
        hour.count += tasks.length * (coming.summarize(after, hour.start + HOUR_MS - 1)?.count ?? 0);
      }
    }
    return counted.map(({ start, count }) => ({ hour: new Date(start).toISOString(), count }));
  },
);

/** The tasks that run soonest, each with its next time. */
export const comingNext = operation(
  z.strictObject({ limit: z.int().min(1).max(100) }),
  async (context, { limit }): Promise<{ name: string; nextAt: string }[]> => {
    const { rows, next } = await listTasks.run(context, { status: 'active', sort: 'next', recent: 0, limit });
    let coming = rows.flatMap(({ name, nextAt }) => (nextAt ? [{ name, nextAt }] : []));
    // That order takes no account of maintenance, so where it holds a task back another may come sooner.
    if (next && rows.some(({ passedOverAt }) => passedOverAt)) {
      const calendar = await readCalendar(context.db);
      const latest =
        coming.length === limit ? Math.max(...coming.map(({ nextAt }) => Date.parse(nextAt))) : 0;
      const planned = await readPlannedTasks(context.db, calendar, {
        status: 'active',
        from: isoTime(calendar.now),
        dueBefore: latest ? isoTime(latest + 1) : undefined,
      });
      coming = planned.flatMap(({ tasks, timetable, gaps }) => {
        const run = comingTimes(gaps, timetable).next(calendar.now);
        return run ? tasks.map(({ name }) => ({ name, nextAt: isoTime(run.at) })) : [];
      });
    }
    return coming
      .sort((one, other) => byName(one.nextAt, other.nextAt) || byName(one.name, other.name))
      .slice(0, limit);
  },
);
