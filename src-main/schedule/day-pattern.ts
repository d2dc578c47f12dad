import { remembered } from '../model/remembered.ts';
import { type CronField, type CronFields, readCronLine } from '../model/schedules/cron-line.ts';
import {
  listOf,
  type MonthlyDays,
  type MonthlySchedule,
  type Schedule,
} from '../model/schedules/schedule.ts';
import { type Day, isNthWeekday, partsOf, WEEKDAYS, weekdayIndex } from '../model/time/day.ts';
import { timeOfDayMs } from '../model/time/time-of-day.ts';
import type { BusinessCalendar } from './business-calendar.ts';

/** A schedule that runs at the same clock times on each of its days. */
export interface DayPattern {
  matches(day: Day): boolean;
  /** Milliseconds since midnight, in order. */
  times: readonly number[];
  /** It keeps ticking evenly through clock changes. */
  even?: boolean;
  /** Its days are counted in business days, so holidays decide them. */
  countsBusinessDays?: boolean;
}

function timesOf(at: string | string[]): number[] {
  return listOf(at)
    .map(timeOfDayMs)
    .sort((one, other) => one - other);
}

/** Every `count`th number from `first` on. A count of one has no beginning. */
function everyNth(count: number, first: number): (number: number) => boolean {
  return (number) => count === 1 || (number >= first && (number - first) % count === 0);
}

function weekOf(day: Day): number {
  return Math.floor((day + 3) / 7);
}

function isBusinessDayNumber(day: Day, number: number, calendar: BusinessCalendar): boolean {
  if (!calendar.isOpen(day)) return false;
  const { dayOfMonth, monthLength } = partsOf(day);
  const [step, others] = number > 0 ? [-1, dayOfMonth - 1] : [1, monthLength - dayOfMonth];
  let count = 1;
  for (let apart = 1; apart <= others && count <= Math.abs(number); apart++) {
    if (calendar.isOpen(day + step * apart)) count++;
  }
  return count === Math.abs(number);
}

export function isMonthlyDay(day: Day, monthly: MonthlyDays, calendar: BusinessCalendar): boolean {
  const { weekday, nth, businessDay, months } = monthly;
  const parts = partsOf(day);
  if (months && !months.includes(parts.month)) return false;
  if (businessDay) return isBusinessDayNumber(day, businessDay, calendar);
  if (nth) return WEEKDAYS[weekdayIndex(day)] === weekday && isNthWeekday(parts, nth);
  const days = listOf(monthly.day);
  return days.includes(parts.dayOfMonth) || (parts.dayOfMonth === parts.monthLength && days.includes('last'));
}

function monthlyPattern(monthly: MonthlySchedule, calendar: BusinessCalendar): DayPattern {
  return {
    matches: (day) => isMonthlyDay(day, monthly, calendar),
    times: timesOf(monthly.at),
    countsBusinessDays: monthly.businessDay !== undefined,
  };
}

/** How the day of month, the month and the weekday of a cron line combine. */
export function cronDayLogic(
  { dayOfMonth, month, dayOfWeek }: CronFields,
  dayRule: Schedule['dayRule'],
): 'all' | 'either-day' | 'date-or-weekday' {
  if (dayRule === 'posix') {
    const restricted = ({ text }: CronField): boolean => text !== '*' && text !== '?';
    return restricted(dayOfWeek) && (restricted(month) || restricted(dayOfMonth)) ? 'date-or-weekday' : 'all';
  }
  return /^[*?]/.test(dayOfMonth.text) || /^[*?]/.test(dayOfWeek.text) ? 'all' : 'either-day';
}

const timesOfFields = remembered(2000, (timeFields: string): number[] => {
  const { second, minute, hour } = readCronLine(`${timeFields} * * *`);
  return hour.values.flatMap((hours) =>
    minute.values.flatMap((minutes) =>
      second.values.map((seconds) => ((hours * 60 + minutes) * 60 + seconds) * 1000),
    ),
  );
});

/** The times of day of a cron line, in order. */
export function cronTimes({ second, minute, hour }: CronFields): readonly number[] {
  return timesOfFields(`${second.text} ${minute.text} ${hour.text}`);
}

function cronPattern(line: string, dayRule: Schedule['dayRule']): DayPattern {
  const fields = readCronLine(line);
  const { dayOfMonth, month, dayOfWeek } = fields;
  const logic = cronDayLogic(fields, dayRule);
  const matches = (day: Day): boolean => {
    const [parts, weekday] = [partsOf(day), weekdayIndex(day)];
    const inMonth = month.values.includes(parts.month);
    const onDate =
      dayOfMonth.values.includes(parts.dayOfMonth) ||
      (dayOfMonth.lastDay && parts.dayOfMonth === parts.monthLength);
    const onWeekday =
      dayOfWeek.values.includes(weekday) ||
      dayOfWeek.nthWeekdays.some((each) => each.weekday === weekday && isNthWeekday(parts, each.nth));
    if (logic === 'date-or-weekday') return (inMonth && onDate) || onWeekday;
    return inMonth && (logic === 'all' ? onDate && onWeekday : onDate || onWeekday);
  };
  return { matches, times: cronTimes(fields), even: fields.hour.values.length === 24 };
}

/** The pattern of a daily, weekly, monthly or cron schedule. Days and weeks are counted from `startDay`. */
export function dayPatternOf(schedule: Schedule, startDay: Day, calendar: BusinessCalendar): DayPattern {
  const { daily, weekly, monthly, cron = '', dayRule } = schedule;
  if (daily) return { matches: everyNth(daily.every ?? 1, startDay), times: timesOf(daily.at) };
  if (monthly) return monthlyPattern(monthly, calendar);
  if (!weekly) return cronPattern(cron, dayRule);
  const weekdays = weekly.days.map((weekday) => WEEKDAYS.indexOf(weekday));
  const inWeek = everyNth(weekly.every ?? 1, weekOf(startDay));
  return {
    matches: (day) => weekdays.includes(weekdayIndex(day)) && inWeek(weekOf(day)),
    times: timesOf(weekly.at),
  };
}
