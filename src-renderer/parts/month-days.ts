import { type Day, dayOf, weekdayIndex } from '../../src-main/model/time/day.ts';

/** The days of the whole weeks, Monday first, that hold a month. */
export function daysAround(year: number, month: number): Day[] {
  const [first, last] = [dayOf(year, month, 1), dayOf(year, month + 1, 0)];
  const monday = first - weekdayIndex(first);
  return Array.from({ length: last + 7 - weekdayIndex(last) - monday }, (_, index) => monday + index);
}
