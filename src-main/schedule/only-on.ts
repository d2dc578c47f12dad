import type { OnlyOn } from '../model/flows/only-on.ts';
import { listOf } from '../model/schedules/schedule.ts';
import { parseDay, WEEKDAYS, weekdayIndex } from '../model/time/day.ts';
import type { Calendars } from './calendars.ts';
import { isMonthlyDay } from './day-pattern.ts';

/** Whether a step with this `onlyOn` runs for the date. Throws an `input` error for a set that cannot be used. */
export function isOnlyOnDay(onlyOn: OnlyOn, businessDate: string, calendars: Calendars): boolean {
  const { weekly, monthly, holidays } = onlyOn;
  const day = parseDay(businessDate);
  const calendar = calendars.calendarFor(listOf(holidays ?? ''));
  if (holidays !== undefined && !calendar.isOpen(day)) return false;
  if (weekly) return weekly.days.some((weekday) => WEEKDAYS.indexOf(weekday) === weekdayIndex(day));
  return !monthly || isMonthlyDay(day, monthly, calendar);
}
