import { remembered } from '../remembered.ts';

/** A calendar date, as the number of days since 1970-01-01. It belongs to no zone. */
export type Day = number;

export const DAY_MS = 86_400_000;

export const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;
export type Weekday = (typeof WEEKDAYS)[number];

export const WEEKDAY_NAMES = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');
export const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(' ');

export interface DayParts {
  year: number;
  /** 1 is January. */
  month: number;
  dayOfMonth: number;
  monthLength: number;
}

/** A month or day out of range carries over, as in `Date.UTC`. */
export function dayOf(year: number, month: number, dayOfMonth: number): Day {
  return Date.UTC(year, month - 1, dayOfMonth) / DAY_MS;
}

export function monthLength(year: number, month: number): number {
  return dayOf(year, month + 1, 1) - dayOf(year, month, 1);
}

/** The most days that a month has in any year. */
export function longestMonthLength(month: number): number {
  return monthLength(2000, month);
}

export const partsOf = remembered(50_000, (day: Day): DayParts => {
  const date = new Date(day * DAY_MS);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + 1];
  return { year, month, dayOfMonth: date.getUTCDate(), monthLength: monthLength(year, month) };
});

/** The day's place in `WEEKDAYS`: 0 is Monday. */
export function weekdayIndex(day: Day): number {
  return (((day + 3) % 7) + 7) % 7;
}

export function weekdayName(weekday: Weekday): string {
  return WEEKDAY_NAMES[WEEKDAYS.indexOf(weekday)] ?? weekday;
}

export function monthName(month: number): string {
  return MONTH_NAMES[month - 1] ?? String(month);
}

/** Whether the day is the `nth` of its weekday in its month. */
export function isNthWeekday({ dayOfMonth, monthLength }: DayParts, nth: number | 'last'): boolean {
  return nth === 'last' ? dayOfMonth + 7 > monthLength : Math.ceil(dayOfMonth / 7) === nth;
}

/** `YYYY-MM-DD`. */
export const formatDay = remembered(50_000, (day: Day): string =>
  new Date(day * DAY_MS).toISOString().slice(0, 10),
);

/** The day of a date that `dateSchema` has accepted. */
export function parseDay(date: string): Day {
  return Date.parse(date) / DAY_MS;
}

/** The day, if the calendar has it between the years 1900 and 9999. */
export function existingDay(year: number, month: number, dayOfMonth: number): Day | undefined {
  const inRange = year >= 1900 && year <= 9999 && month >= 1 && month <= 12 && dayOfMonth >= 1;
  return inRange && dayOfMonth <= monthLength(year, month) ? dayOf(year, month, dayOfMonth) : undefined;
}
