import type { FullNeed } from '../model/flows/need.ts';
import type { OnlyOn } from '../model/flows/only-on.ts';
import type { Schedule } from '../model/schedules/schedule.ts';
import { DAY_MS, parseDay } from '../model/time/day.ts';
import { timeOfDayMs } from '../model/time/time-of-day.ts';
import { zoneNamed } from '../model/time/zone.ts';
import { latestTime, latestTimeBefore, timesOn } from './business-dates.ts';
import type { Calendars } from './calendars.ts';
import { compileSchedule } from './compile-schedule.ts';
import { isPlannedWithout, type NeedAbove } from './is-planned-without.ts';
import { isOnlyOnDay } from './only-on.ts';
import type { Occurrence, Summary, Timetable } from './timetable.ts';

/** A starter above a task. */
export interface Starter {
  id: number;
  schedule: Schedule | null;
  /** The task has been planned by this schedule since then. */
  since: number;
  /** The task is planned only on dates on which this starter is. */
  isRequired: boolean;
}

export interface StepToTime {
  businessDate: string;
  /** Its flow run's planned time. */
  plannedAt: number;
  isScheduled: boolean;
  timezone: string;
  notBefore: string | null;
  onlyOn: OnlyOn | null;
  starters: Starter[];
  /** Those that look outside the flow run. */
  needs: { position: number; date: FullNeed['date']; starters: Starter[]; above: NeedAbove[] }[];
}

/** `stored`: no schedule names the occurrence, so the database looks for it among the steps that it has. */
export type NeedPlan =
  | { plan: 'planned'; businessDate: string; at?: number; nominalAt?: number }
  | { plan: 'no-date' | 'holiday'; businessDate: string }
  | { plan: 'stored' };

export interface StepTimes {
  notBefore?: number;
  isOffDay: boolean;
  needs: (NeedPlan & { position: number })[];
}

type Planned = Omit<Starter, 'schedule'> & { times: Timetable };

/** Starters that share no date in this many tries are taken never to. */
const MOST_TRIES = 1000;

/** What `notBefore`, `onlyOn` and each need's `date` come to for one step. */
export function timeStep(step: StepToTime, calendars: Calendars): StepTimes {
  return {
    notBefore: step.notBefore === null ? undefined : earliestStart(step, step.notBefore, calendars),
    isOffDay: step.onlyOn !== null && !isOnlyOnDay(step.onlyOn, step.businessDate, calendars),
    needs: step.needs.map(({ position, date, starters, above }) => ({
      position,
      ...(date === 'same'
        ? planOn(starters, step, calendars, above)
        : planBefore(starters, date, step, calendars, above)),
    })),
  };
}

/** The times that a task's scheduled starters have on a date. Those that have none are left out. */
export function starterTimesOn(starters: Starter[], date: string, calendars: Calendars): Summary[] {
  return scheduled(starters, calendars).flatMap(({ times, since }) => timesOn(times, date, since) ?? []);
}

function scheduled(starters: Starter[], calendars: Calendars): Planned[] {
  return starters.flatMap(({ schedule, ...rest }) =>
    schedule ? { ...rest, times: compileSchedule(schedule, calendars) } : [],
  );
}

function earliestStart(step: StepToTime, timeOfDay: string, calendars: Calendars): number {
  const zone = zoneNamed(step.timezone);
  const on = (day: number): number => zone.instantAt(day * DAY_MS + timeOfDayMs(timeOfDay));
  // One instant serves the whole date, or a pass that began after that time would wait for tomorrow's.
  const firsts = scheduled(step.starters, calendars).flatMap(
    ({ times }) => timesOn(times, step.businessDate)?.first.at ?? [],
  );
  const starts =
    step.isScheduled && step.starters.length === 1 ? [Math.min(step.plannedAt, ...firsts)] : firsts;
  if (starts.length === 0) return on(parseDay(step.businessDate));
  const start = Math.max(...starts);
  const day = zone.dayAt(start);
  return on(day) >= start ? on(day) : on(day + 1);
}

/** A task is planned on a date if all its required starters are, at least one is, and `above` allows it. */
export function planOn(
  starters: Starter[],
  { businessDate, plannedAt }: Pick<StepToTime, 'businessDate' | 'plannedAt'>,
  calendars: Calendars,
  above: NeedAbove[] = [],
): NeedPlan {
  const all = scheduled(starters, calendars).map((starter) => ({
    ...starter,
    found: timesOn(starter.times, businessDate, starter.since),
  }));
  const absent = all.filter(({ found }) => !found);
  const missed = absent.filter(({ isRequired }) => isRequired);
  const hasTooFew = absent.length === starters.length || !isPlannedWithout(absent, above);
  const decisive = missed.length === 0 && hasTooFew ? absent : missed;
  if (decisive.length > 0) {
    const isHoliday = ({ times, since }: Planned): boolean =>
      times.nominal !== undefined && timesOn(times.nominal, businessDate, since) !== undefined;
    return { plan: decisive.every(isHoliday) ? 'holiday' : 'no-date', businessDate };
  }
  // Of several times on the date, the latest that has come, or else the first.
  const chosen = all.flatMap(({ times, found }) =>
    found ? (latestTime(times, found.first.at - 1, Math.min(found.last.at, plannedAt)) ?? found.first) : [],
  );
  return plannedAs(businessDate, chosen, starters);
}

function planBefore(
  starters: Starter[],
  rule: 'latest' | 'previous',
  step: StepToTime,
  calendars: Calendars,
  above: NeedAbove[],
): NeedPlan {
  const all = scheduled(starters, calendars);
  const isAllowed = ({ businessDate }: Occurrence): boolean =>
    above.length === 0 || planOn(starters, { ...step, businessDate }, calendars, above).plan === 'planned';
  const required = all.filter(({ isRequired }) => isRequired);
  const latest = (required.length > 0 ? required : all).map((starter) => ({
    ...starter,
    time:
      rule === 'latest'
        ? latestTime(starter.times, starter.since, step.plannedAt)
        : latestTimeBefore(starter.times, step.businessDate, starter.since),
  }));
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const times = latest.flatMap(({ time }) => time ?? []);
    if (times.length === 0 || times.length < required.length) break;
    const newest = times.reduce((one, other) => (one.businessDate > other.businessDate ? one : other));
    const onNewest = times.filter(({ businessDate }) => businessDate === newest.businessDate);
    if (onNewest.length >= required.length && isAllowed(newest))
      return plannedAs(newest.businessDate, onNewest, starters);
    for (const starter of latest) {
      if (starter.time?.businessDate !== newest.businessDate) continue;
      starter.time = latestTimeBefore(starter.times, newest.businessDate, starter.since);
    }
  }
  return { plan: 'stored' };
}

/** A step under several starters is one for the date, so only a lone starter's time picks among passes. */
function plannedAs(businessDate: string, times: Occurrence[], starters: Starter[]): NeedPlan {
  const at = times.length > 0 ? Math.max(...times.map((time) => time.at)) : undefined;
  return {
    plan: 'planned',
    businessDate,
    at,
    nominalAt: starters.length === 1 ? times[0]?.nominalAt : undefined,
  };
}
