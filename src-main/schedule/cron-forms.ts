import { type CronFields, readCronLine } from '../model/schedules/cron-line.ts';
import {
  listOf,
  type MonthlySchedule,
  type Schedule,
  type ScheduleInput,
  scheduleSchema,
} from '../model/schedules/schedule.ts';
import { WEEKDAYS } from '../model/time/day.ts';
import { formatTimeOfDay, timeOfDayMs } from '../model/time/time-of-day.ts';
import { cronDayLogic, cronTimes } from './day-pattern.ts';

/** Longer lists of times are easier to read as a cron line. */
const MOST_TIMES = 12;

function plainForm(
  fields: CronFields,
  dayRule: Schedule['dayRule'],
  at: string[],
): ScheduleInput | undefined {
  const { dayOfMonth, month, dayOfWeek } = fields;
  if (cronDayLogic(fields, dayRule) !== 'all') return undefined;
  const [anyDate, anyWeekday] = [dayOfMonth.values.length === 31, dayOfWeek.values.length === 7];
  const months = month.values.length === 12 ? {} : { months: month.values };
  if (anyWeekday) {
    if (anyDate) return months.months ? undefined : { daily: { at } };
    return {
      monthly: { day: [...dayOfMonth.values, ...(dayOfMonth.lastDay ? ['last'] : [])], ...months, at },
    };
  }
  const [only, another] = dayOfWeek.nthWeekdays;
  if (!anyDate || another) return undefined;
  const days = WEEKDAYS.filter((_, index) => dayOfWeek.values.includes(index));
  if (!only) return months.months ? undefined : { weekly: { days, at } };
  return days.length > 0
    ? undefined
    : { monthly: { weekday: WEEKDAYS[only.weekday], nth: only.nth, ...months, at } };
}

/** The daily, weekly or monthly schedule that has exactly the times of a cron schedule, if there is one. */
export function simplifyCron({ cron, dayRule, ...rest }: Schedule): Schedule | undefined {
  if (!cron) return undefined;
  const fields = readCronLine(cron);
  const times = cronTimes(fields);
  const form =
    times.length <= MOST_TIMES ? plainForm(fields, dayRule, times.map(formatTimeOfDay)) : undefined;
  return form && scheduleSchema.parse({ ...form, ...rest });
}

/** Cron runs at every combination of its hours, minutes and seconds, so not every list of times fits. */
function timeFields(at: string[]): string | undefined {
  const field = (unitMs: number): number[] =>
    [...new Set(at.map((time) => Math.floor(timeOfDayMs(time) / unitMs) % 60))].sort(
      (one, other) => one - other,
    );
  const [seconds, minutes, hours] = [field(1000), field(60_000), field(3_600_000)];
  // A line with all 24 hours follows another rule when clocks change.
  if (seconds.length * minutes.length * hours.length !== at.length || hours.length === 24) return undefined;
  return [...(seconds.join() === '0' ? [] : [seconds]), minutes, hours].join(' ');
}

function monthlyFields({ day, weekday, nth, businessDay, months }: MonthlySchedule): string | undefined {
  if (businessDay) return undefined;
  const month = months?.join() ?? '*';
  if (!weekday) return `${listOf(day).join().replace('last', 'L')} ${month} *`;
  return `* ${month} ${(WEEKDAYS.indexOf(weekday) + 1) % 7}${nth === 'last' ? 'L' : `#${nth}`}`;
}

/** The cron line with a schedule's nominal times, if there is one. It says nothing of zone, period or holidays. */
export function cronLineOf({ cron, daily, weekly, monthly }: Schedule): string | undefined {
  const form = daily ?? weekly ?? monthly;
  if (!form) return cron;
  if ((daily?.every ?? weekly?.every ?? 1) > 1) return undefined;
  const times = timeFields(listOf(form.at));
  const days = monthly ? monthlyFields(monthly) : `* * ${weekly?.days.join() ?? '*'}`;
  return times && days && `${times} ${days}`;
}
