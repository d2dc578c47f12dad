import type { HolidayPolicy } from '../model/schedules/schedule.ts';
import type { Day } from '../model/time/day.ts';
import type { BusinessCalendar } from './business-calendar.ts';

/** The day on which the runs of `day` happen; nothing if they are skipped. */
export function landingDay(day: Day, policy: HolidayPolicy, calendar: BusinessCalendar): Day | undefined {
  if (policy === 'run' || calendar.isOpen(day)) return day;
  return policy === 'skip' ? undefined : calendar.openDayFrom(day, policy === 'next' ? 1 : -1);
}

/** The reverse: the days, of those that `matches`, whose runs happen on `day`. Itself first, then latest first. */
export function daysLandingOn(
  day: Day,
  policy: HolidayPolicy,
  calendar: BusinessCalendar,
  matches: (day: Day) => boolean,
): Day[] {
  if (policy !== 'run' && !calendar.isOpen(day)) return [];
  if (policy === 'run' || policy === 'skip') return matches(day) ? [day] : [];
  const days: Day[] = [];
  const step = policy === 'previous' ? 1 : -1;
  for (let closed = day + step; !calendar.isOpen(closed); closed += step)
    if (matches(closed)) days.push(closed);
  if (policy === 'previous') days.reverse();
  if (matches(day)) days.unshift(day);
  return days;
}
