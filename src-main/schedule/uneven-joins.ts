import { parentsOf } from '../model/flows/need.ts';
import { parentsFirst } from '../model/flows/parents-first.ts';
import type { Schedule } from '../model/schedules/schedule.ts';
import type { Task } from '../model/tasks/task.ts';
import { DAY_MS, formatDay } from '../model/time/day.ts';
import { timeOfDayMs } from '../model/time/time-of-day.ts';
import type { Calendars } from './calendars.ts';
import { compileSchedule } from './compile-schedule.ts';

const DAYS_AHEAD = 366;
/** A holiday can move a run this far from its business date. */
const MARGIN_DAYS = 31;

/** A follower that is reached on dates for which a task that it must wait for is not planned. */
export interface UnevenJoin {
  task: string;
  unplanned: string;
  /** Within the coming year, in order. */
  dates: string[];
}

/** Nothing stands for every date, as for a task that runs only on request. */
type PlannedDates = ReadonlySet<string> | undefined;

/** `known` holds the joins and the tasks above them, by name. */
export function findUnevenJoins(
  joins: readonly Task[],
  known: ReadonlyMap<string, Task>,
  { calendars, now }: { calendars: Calendars; now: number },
): UnevenJoin[] {
  const ofSchedules = new Map<string, PlannedDates>();
  const planned = new Map<string, PlannedDates>();
  for (const task of parentsFirst(joins, known)) {
    const key = JSON.stringify(task.schedule);
    if (task.schedule && !ofSchedules.has(key)) ofSchedules.set(key, datesOf(task.schedule, calendars, now));
    planned.set(task.name, task.schedule ? ofSchedules.get(key) : datesOfFollower(task, planned));
  }
  return joins.flatMap((join) => {
    const reached = datesReached(join, planned);
    // A step is only ever in a run of its flow, so on other dates nothing is lost.
    const ofFlow = join.flow === undefined ? undefined : planned.get(join.flow);
    const required = new Set(parentsOf(join).flatMap(({ task, optional }) => (optional ? [] : [task])));
    return [...required].flatMap((unplanned) => {
      const own = planned.get(unplanned);
      if (!own || !reached || own === reached) return [];
      const dates = [...reached].filter((date) => !own.has(date) && (ofFlow?.has(date) ?? true)).sort();
      return dates.length > 0 ? [{ task: join.name, unplanned, dates }] : [];
    });
  });
}

/** The dates for which some parent is planned. */
function datesReached(task: Task, planned: ReadonlyMap<string, PlannedDates>): PlannedDates {
  const sets = [...new Set(parentsOf(task).flatMap((parent) => planned.get(parent.task) ?? []))];
  return sets.length > 1 ? new Set(sets.flatMap((dates) => [...dates])) : sets[0];
}

function datesOfFollower(task: Task, planned: ReadonlyMap<string, PlannedDates>): PlannedDates {
  const reached = datesReached(task, planned);
  const required = parentsOf(task).flatMap((parent) =>
    parent.optional ? [] : (planned.get(parent.task) ?? []),
  );
  if (!reached || required.every((dates) => dates === reached)) return reached;
  return new Set([...reached].filter((date) => required.every((dates) => dates.has(date))));
}

/** Today is left out, since a schedule that starts now may have missed it. */
function datesOf(schedule: Schedule, calendars: Calendars, now: number): Set<string> {
  const { next, zone } = compileSchedule(schedule, calendars);
  const today = Math.floor(now / DAY_MS);
  const [first, last] = [formatDay(today + 1), formatDay(today + DAYS_AHEAD)];
  const dayStartsMs = timeOfDayMs(schedule.dayStarts ?? '00:00');
  const dates = new Set<string>();
  let run = next(now - MARGIN_DAYS * DAY_MS);
  while (run && run.at < now + (DAYS_AHEAD + MARGIN_DAYS) * DAY_MS) {
    if (run.businessDate >= first && run.businessDate <= last) dates.add(run.businessDate);
    // The date changes only at midnight or when the business day starts, so the runs between are passed over.
    const midnight = zone.dayAt(run.at) * DAY_MS;
    const change = midnight + (zone.wallAt(run.at) - midnight < dayStartsMs ? dayStartsMs : DAY_MS);
    run = next(Math.max(run.at, zone.instantAt(change) - 1));
  }
  return dates;
}
