import { formatDuration } from '../model/time/duration.ts';
import { type Boundary, type TimedTrigger, WEEKDAY_ELEMENTS } from './windows-schema.ts';

/** A schedule as a task file would spell it. It is checked with the rest of its task. */
export type WrittenSchedule = Record<string, unknown>;
type Note = (text: string) => void;

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
/** A repetition that would take more separate times of day than this to spell out is reported instead. */
const MOST_TIMES = 7 * 1440;

/** Zones that never change their clocks, for the offsets that `Etc/GMT` does not cover. */
const FIXED_ZONES: Record<string, string> = {
  '+03:30': 'Asia/Tehran',
  '+04:30': 'Asia/Kabul',
  '+05:30': 'Asia/Kolkata',
  '+05:45': 'Asia/Kathmandu',
  '+06:30': 'Asia/Yangon',
  '+09:30': 'Australia/Darwin',
};

interface Repetition {
  interval: number;
  /** How long after the trigger the last repeat may start. */
  duration: number;
}

/** Times here are wall-clock times, counted as if they were UTC. */
const timeText = (wallClock: number): string =>
  new Date(wallClock).toISOString().slice(0, 19).replace('T', ' ');
const timeOfDayText = (ms: number): string => timeText(ms).slice(11);
const midnightOf = (wallClock: number): number => Math.floor(wallClock / DAY) * DAY;
const weekdayOf = (wallClock: number): number => (new Date(wallClock).getUTCDay() + 6) % 7;
const weekdayName = (index: number): string => WEEKDAY_ELEMENTS[index]?.slice(0, 3).toLowerCase() ?? '';

/** The schedules that together fire when a time or calendar trigger does. */
export function schedulesForTrigger(trigger: TimedTrigger, localZone: string, note: Note): WrittenSchedule[] {
  const { StartBoundary: start, EndBoundary: end, Repetition: repeat } = trigger;
  if (!start) {
    note('A trigger with no StartBoundary has no time of day, and was left out.');
    return [];
  }
  const timezone = start.offset ? zoneForOffset(start.offset, localZone, note) : localZone;
  const repetition = repeat?.Interval
    ? { interval: Math.max(MINUTE, repeat.Interval), duration: repeat.Duration || Number.POSITIVE_INFINITY }
    : undefined;
  return patternsOf(trigger, start.wallClock, repetition, note).map((schedule) => {
    const endsSooner = end && !(typeof schedule.end === 'string' && schedule.end < timeText(end.wallClock));
    return { ...schedule, ...(endsSooner && { end: boundaryText(end) }), timezone };
  });
}

function boundaryText({ wallClock, offset }: Boundary): string {
  return offset ? `${timeText(wallClock).replace(' ', 'T')}${offset}` : timeText(wallClock);
}

/** An offset means "synchronize across time zones": the trigger keeps to UTC through clock changes. */
function zoneForOffset(offset: string, localZone: string, note: Note): string {
  const hours = /^[+-]\d\d:00$/.test(offset) ? Number(offset.slice(0, 3)) : undefined;
  if (offset === 'Z' || hours === 0) return 'UTC';
  const zone = hours ? `Etc/GMT${hours > 0 ? '-' : '+'}${Math.abs(hours)}` : FIXED_ZONES[offset];
  note(
    zone
      ? `A trigger is fixed at UTC${offset}, so its zone is ${zone}, which has no summer time.`
      : `A trigger is fixed at UTC${offset}, which no zone keeps all year. It was put in ${localZone}: check its times.`,
  );
  return zone ?? localZone;
}

function patternsOf(
  trigger: TimedTrigger,
  start: number,
  repetition: Repetition | undefined,
  note: Note,
): WrittenSchedule[] {
  const { ScheduleByDay: byDay, ScheduleByWeek: byWeek } = trigger;
  if (byDay) return daily(start, byDay.DaysInterval ?? 1, repetition, note);
  if (byWeek)
    return weekly(
      start,
      byWeek.WeeksInterval ?? 1,
      byWeek.DaysOfWeek ?? [weekdayOf(start)],
      repetition,
      note,
    );
  if (trigger.ScheduleByMonth || trigger.ScheduleByMonthDayOfWeek)
    return monthly(trigger, start, repetition, note);
  if (!repetition) return [{ once: timeText(start) }];
  const end = Number.isFinite(repetition.duration) && { end: timeText(start + repetition.duration) };
  return [{ every: formatDuration(repetition.interval), start: timeText(start), ...end }];
}

function daily(
  start: number,
  every: number,
  repetition: Repetition | undefined,
  note: Note,
): WrittenSchedule[] {
  if (isUnbroken(repetition, every))
    return [{ every: formatDuration(repetition.interval), start: timeText(start) }];
  return [...timesByDay([0], every, start - midnightOf(start), repetition, note)].map(([day, at]) => ({
    daily: { at, ...(every > 1 && { every }) },
    start: timeText(day === 0 ? start : midnightOf(start) + day * DAY),
  }));
}

function weekly(
  start: number,
  every: number,
  days: number[],
  repetition: Repetition | undefined,
  note: Note,
): WrittenSchedule[] {
  const ahead = days.map((day) => day - weekdayOf(start)).map((days) => (days < 0 ? days + 7 * every : days));
  const first = start + Math.min(...ahead) * DAY;
  if (every > 1 && (days.includes(6) || weekdayOf(start) === 6)) {
    note('Its weeks are counted from Monday. Compare its next runs with those that Task Scheduler shows.');
  }
  if (isUnbroken(repetition, 7 * every))
    return [{ every: formatDuration(repetition.interval), start: timeText(first) }];
  const alike = new Map<string, { week: number; days: string[]; at: string[] }>();
  for (const [day, at] of timesByDay(days, 7 * every, start - midnightOf(start), repetition, note)) {
    const week = Math.floor(day / 7);
    const group = alike.get(`${week} ${at}`) ?? { week, days: [], at };
    alike.set(`${week} ${at}`, { ...group, days: [...group.days, weekdayName(day % 7)] });
  }
  return [...alike.values()].map(({ week, days, at }) => ({
    weekly: { days, at, ...(every > 1 && { every }) },
    start: timeText(week === 0 ? first : midnightOf(first) + (7 * week - weekdayOf(first)) * DAY),
  }));
}

/** Repeats that last until the next trigger, and that a clock change cannot put out of step, are one interval. */
function isUnbroken(repetition: Repetition | undefined, cycleDays: number): repetition is Repetition {
  return (
    !!repetition &&
    HOUR % repetition.interval === 0 &&
    repetition.duration + repetition.interval >= cycleDays * DAY
  );
}

/**
 * The times of day on each day of a cycle that fires on `days`. Repeats may run past midnight, include the
 * very end of their duration, and start afresh at the next trigger.
 */
function timesByDay(
  days: number[],
  cycleDays: number,
  timeOfDay: number,
  repetition: Repetition | undefined,
  note: Note,
): Map<number, string[]> {
  const times: number[] = [];
  for (const [index, day] of days.entries()) {
    const gap = ((days[index + 1] ?? (days[0] ?? 0) + cycleDays) - day) * DAY;
    const last = Math.min(repetition?.duration ?? 0, gap - 1);
    for (let after = 0; after <= last && times.length <= MOST_TIMES; after += repetition?.interval ?? DAY) {
      times.push((day * DAY + timeOfDay + after) % (cycleDays * DAY));
    }
  }
  const byDay = new Map<number, string[]>();
  if (times.length > MOST_TIMES)
    note('A trigger repeats too often, over too many days, to be kept. It was left out.');
  else {
    for (const time of times.sort((one, other) => one - other)) {
      const day = Math.floor(time / DAY);
      if (!byDay.has(day)) byDay.set(day, []);
      byDay.get(day)?.push(timeOfDayText(time));
    }
  }
  return byDay;
}

function monthly(
  trigger: TimedTrigger,
  start: number,
  repetition: Repetition | undefined,
  note: Note,
): WrittenSchedule[] {
  const { ScheduleByMonth: byDate, ScheduleByMonthDayOfWeek: byWeekday } = trigger;
  const timeOfDay = start - midnightOf(start);
  const untilMidnight = repetition && {
    ...repetition,
    duration: Math.min(repetition.duration, DAY - 1 - timeOfDay),
  };
  if (
    repetition &&
    repetition.duration - (repetition.duration % repetition.interval || 0) >= DAY - timeOfDay
  ) {
    note('A monthly trigger repeats past midnight. Only the repeats on the day itself were kept.');
  }
  const at = timesByDay([0], 1, timeOfDay, untilMidnight, note).get(0);
  const chosen = (byDate ?? byWeekday)?.Months;
  const months = chosen && chosen.length < 12 && { months: chosen.map((index) => index + 1) };
  const dates = byDate?.DaysOfMonth?.Day ?? [];
  const patterns = [
    ...(dates.length > 0 ? [{ day: dates }] : []),
    ...(byWeekday?.Weeks?.Week ?? []).flatMap((nth) =>
      (byWeekday?.DaysOfWeek ?? []).map((day) => ({ weekday: weekdayName(day), nth })),
    ),
  ];
  if (patterns.length === 0) note('A monthly trigger names no day, and was left out.');
  return patterns.map((pattern) => ({ monthly: { ...pattern, at, ...months }, start: timeText(start) }));
}
