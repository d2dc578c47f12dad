import type { HolidayRule } from '../../model/holidays/holiday-set.ts';
import { type Day, dayOf, partsOf, WEEKDAYS, weekdayIndex } from '../../model/time/day.ts';

/** An iCalendar RRULE (RFC 5545, section 3.3.10), as far as it concerns whole days. */
export interface Recurrence {
  freq: string;
  interval: number;
  count?: number;
  untilDay?: Day;
  /** 0 is Monday. */
  weekStart: number;
  months: number[];
  monthDays: number[];
  yearDays: number[];
  weekdays: { weekday: number; nth?: number }[];
  positions: number[];
}

/** The first day of the `index`th year, month, week or day, counted from the one that holds `start`. */
function periodStart({ freq, weekStart }: Recurrence, start: Day, index: number): Day {
  const { year, month } = partsOf(start);
  if (freq === 'YEARLY') return dayOf(year + index, 1, 1);
  if (freq === 'MONTHLY') return dayOf(year, month + index, 1);
  return freq === 'WEEKLY' ? start - ((weekdayIndex(start) - weekStart + 7) % 7) + 7 * index : start + index;
}

/** What a rule leaves unsaid comes from its start. */
function withDefaults(rule: Recurrence, start: Day): Recurrence {
  const { freq, months, monthDays, yearDays, weekdays } = rule;
  if (freq === 'DAILY' || monthDays.length + yearDays.length + weekdays.length > 0) return rule;
  if (freq === 'WEEKLY') return { ...rule, weekdays: [{ weekday: weekdayIndex(start) }] };
  const { month, dayOfMonth } = partsOf(start);
  return {
    ...rule,
    monthDays: [dayOfMonth],
    months: freq === 'YEARLY' && months.length === 0 ? [month] : months,
  };
}

/** Places count from 1 at the front, or from -1 at the back. An empty list allows every place. */
function isAt(places: number[], place: number, length: number): boolean {
  return places.length === 0 || places.includes(place) || places.includes(place - length - 1);
}

function fits({ freq, months, monthDays, yearDays, weekdays }: Recurrence, day: Day): boolean {
  const { year, month, dayOfMonth, monthLength } = partsOf(day);
  if (!isAt(months, month, 12) || !isAt(monthDays, dayOfMonth, monthLength)) return false;
  if (weekdays.length > 0 && !weekdays.some(({ weekday }) => weekday === weekdayIndex(day))) return false;
  const [dayOfYear, yearLength] = [day - dayOf(year, 1, 0), dayOf(year + 1, 1, 1) - dayOf(year, 1, 1)];
  // With no month named, a yearly rule's "3MO" is the third Monday of the year.
  const [place, length] =
    freq === 'YEARLY' && months.length === 0 ? [dayOfYear, yearLength] : [dayOfMonth, monthLength];
  const counts = [undefined, Math.ceil(place / 7), -Math.ceil((length - place + 1) / 7)];
  const onWeekday = weekdays.some(
    ({ weekday, nth }) => weekday === weekdayIndex(day) && counts.includes(nth),
  );
  return isAt(yearDays, dayOfYear, yearLength) && (weekdays.length === 0 || onWeekday);
}

/**
 * The days of a rule after `start`, which itself counts as the first, up to `lastDay`. Unlike the iterator of
 * ical.js it always ends, even for a rule that no date fits.
 */
export function recurrenceDays(written: Recurrence, start: Day, lastDay: Day): Day[] {
  const rule = withDefaults(written, start);
  const { interval, count = Infinity, untilDay = lastDay, positions } = rule;
  const last = Math.min(untilDay, lastDay);
  const days: Day[] = [];
  for (let index = 0; periodStart(rule, start, index) <= last && days.length < count; index += interval) {
    const found: Day[] = [];
    const end = periodStart(rule, start, index + 1);
    for (let day = periodStart(rule, start, index); day < end; day++) if (fits(rule, day)) found.push(day);
    days.push(
      ...found.filter((day, place) => isAt(positions, place + 1, found.length) && day > start && day <= last),
    );
  }
  return days.slice(0, count - 1);
}

/** The holiday rule that gives the same day in every year, if there is one. */
export function asHolidayRule(written: Recurrence, start: Day): HolidayRule | undefined {
  const { freq, interval, count, untilDay, months, monthDays, yearDays, weekdays, positions } = withDefaults(
    written,
    start,
  );
  const isYearly =
    (freq === 'YEARLY' && interval === 1) || (freq === 'MONTHLY' && interval === 12 && months.length === 0);
  const [month, anotherMonth] = freq === 'MONTHLY' ? [partsOf(start).month] : months;
  const isPlain = monthDays.length + weekdays.length === 1 && yearDays.length + positions.length === 0;
  if (!isYearly || !isPlain || !month || anotherMonth || count !== undefined || untilDay !== undefined)
    return undefined;
  const [day] = monthDays;
  if (day) return day > 0 && day <= partsOf(dayOf(2000, month, 1)).monthLength ? { month, day } : undefined;
  const [{ weekday = 0, nth = 0 } = {}] = weekdays;
  if (nth < -1 || nth === 0 || nth > 5) return undefined;
  return { month, weekday: WEEKDAYS[weekday], nth: nth === -1 ? 'last' : nth };
}
