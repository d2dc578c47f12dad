import { type BelfryError, messageOf } from '../model/errors.ts';
import { inputError } from '../model/parse.ts';
import { remembered } from '../model/remembered.ts';
import { type HolidayPolicy, listOf, SCHEDULE_KINDS, type Schedule } from '../model/schedules/schedule.ts';
import { DAY_MS, type Day, dayOf } from '../model/time/day.ts';
import { durationMs } from '../model/time/duration.ts';
import { parseInstant } from '../model/time/time.ts';
import { timeOfDayMs } from '../model/time/time-of-day.ts';
import { type Zone, zoneNamed } from '../model/time/zone.ts';
import type { BusinessCalendar } from './business-calendar.ts';
import { businessDateOf } from './business-date.ts';
import type { Calendars } from './calendars.ts';
import { dayPatternOf } from './day-pattern.ts';
import { dayTimes } from './day-times.ts';
import { daysLandingOn, landingDay } from './holiday-policy.ts';
import { intervalTimes } from './interval-times.ts';
import { type Period, type Times, type Timetable, timesOfStretches } from './timetable.ts';

const ALL_TIME: Period = { startMs: Date.UTC(1900, 0, 1), endMs: Date.UTC(9999, 11, 31) };
/** Where the search for any run at all begins, if the schedule has no start. It reads no clock. */
const SEARCH_FROM_MS = dayOf(2025, 1, 1) * DAY_MS;

/** Each takes a few kilobytes, which a Doer holds for as long as it lives. */
const MOST_KEPT = 2000;

const compilers = new WeakMap<Calendars, (json: string) => Timetable>();

/**
 * The one source of planned times, for the editor, the forecast and the Doer. Equal schedules share a
 * timetable. Throws an `input` error whose problems have paths that begin with `schedule`.
 */
export function compileSchedule(schedule: Schedule, calendars: Calendars): Timetable {
  let compile = compilers.get(calendars);
  if (!compile) {
    compile = remembered(MOST_KEPT, (json: string) => buildTimetable(JSON.parse(json), calendars));
    compilers.set(calendars, compile);
  }
  return compile(JSON.stringify(schedule));
}

/** The sets whose change can alter the schedule's times. '' is the default set. */
export function holidaySetsUsedBy(schedule: Schedule | undefined): string[] {
  const heedsHolidays =
    (schedule?.onHoliday ?? 'run') !== 'run' || schedule?.monthly?.businessDay !== undefined;
  return heedsHolidays ? listOf(schedule?.holidays ?? '') : [];
}

function refusal(key: string, message: string): BelfryError {
  return inputError([{ path: ['schedule', key], message }]);
}

interface Setting {
  zone: Zone;
  calendar: BusinessCalendar;
  period: Period;
  dayStartsMs: number;
}

function settingOf(schedule: Schedule, calendars: Calendars): Setting {
  const { timezone = 'UTC', start, end, holidays = '', dayStarts = '00:00' } = schedule;
  let key = 'timezone';
  try {
    const zone = zoneNamed(timezone);
    key = 'holidays';
    const calendar = calendars.calendarFor(listOf(holidays));
    const startMs = start ? parseInstant(start, timezone) : ALL_TIME.startMs;
    const period = { startMs, endMs: end ? parseInstant(end, timezone) : ALL_TIME.endMs };
    return { zone, calendar, period, dayStartsMs: timeOfDayMs(dayStarts) };
  } catch (error) {
    throw refusal(key, messageOf(error));
  }
}

function buildTimetable(schedule: Schedule, calendars: Calendars): Timetable {
  const setting = settingOf(schedule, calendars);
  const { zone, calendar } = setting;
  const countsBusinessDays = schedule.monthly?.businessDay !== undefined;
  const policy = countsBusinessDays ? 'run' : (schedule.onHoliday ?? 'run');
  const times = timesUnder(policy, schedule, setting);
  const nominal = policy === 'run' ? undefined : timesUnder('run', schedule, setting);
  refuseIfNever(schedule, times, nominal, setting);
  return {
    next: times.next,
    between: times.between,
    summarize: times.summarize,
    zone,
    calendar,
    nominal,
    usual: countsBusinessDays
      ? timesUnder('run', schedule, { ...setting, calendar: calendar.withoutHolidays() })
      : undefined,
    movable: countsBusinessDays || policy === 'previous' || policy === 'next',
    landingDay: (day) => landingDay(day, policy, calendar),
    businessDateAt: (ms) => businessDateOf(zone.wallAt(ms), setting.dayStartsMs),
    reach(ms) {
      const [day, margin] = [zone.dayAt(ms), countsBusinessDays ? 32 : 1];
      const [first, last] = [calendar.openDayFrom(day - margin, -1), calendar.openDayFrom(day + margin, 1)];
      return { fromMs: zone.startOf(first), untilMs: zone.startOf(last + 1) + 1 };
    },
  };
}

function timesUnder(policy: HolidayPolicy, schedule: Schedule, setting: Setting): Times {
  const { zone, calendar, period, dayStartsMs } = setting;
  const { every, between, once, start } = schedule;
  if (once) return singleTime(parseInstant(once, zone.name), policy, setting);
  if (every) {
    const isOpen = policy === 'skip' ? (day: Day): boolean => calendar.isOpen(day) : undefined;
    const firstMs = start ? period.startMs : 0;
    return intervalTimes({ firstMs, everyMs: durationMs(every), dayStartsMs, between, isOpen }, zone, period);
  }
  const pattern = dayPatternOf(schedule, start ? zone.dayAt(period.startMs) : 0, calendar);
  return dayTimes(
    { ...pattern, dayStartsMs },
    (day) => daysLandingOn(day, policy, calendar, pattern.matches),
    zone,
    period,
  );
}

function singleTime(nominalAt: number, policy: HolidayPolicy, setting: Setting): Times {
  const { zone, calendar, period, dayStartsMs } = setting;
  const day = zone.dayAt(nominalAt);
  return timesOfStretches(period, (afterMs, throughMs) => {
    const landing = landingDay(day, policy, calendar);
    if (landing === undefined) return [];
    const at =
      landing === day ? nominalAt : zone.instantAt(zone.wallAt(nominalAt) + (landing - day) * DAY_MS);
    const run = { at, nominalAt, businessDate: businessDateOf(zone.wallAt(nominalAt), dayStartsMs) };
    return at > afterMs && at <= throughMs ? [{ count: 1, run: () => run }] : [];
  });
}

/** A single run, or a short period, that a dated holiday empties is no fault: it simply has no time left. */
function refuseIfNever(schedule: Schedule, times: Times, nominal: Times | undefined, setting: Setting): void {
  const { start, end, once } = schedule;
  const { startMs, endMs } = setting.period;
  const never = 'This schedule could never fire:';
  if (startMs > endMs) throw refusal('end', `${never} its end, ${end}, is before its start, ${start}.`);
  const searchFrom = start || once ? startMs - 1 : SEARCH_FROM_MS;
  if (times.next(searchFrom) || startMs === endMs) return;

  const endless = { ...setting, period: { startMs, endMs: ALL_TIME.endMs } };
  const first = timesUnder('run', schedule, endless).next(searchFrom);
  if (!first) {
    if (once) throw refusal('once', `${never} its time is before its start.`);
    if (schedule.between) throw refusal('between', `${never} no tick falls between these times.`);
    const kind = SCHEDULE_KINDS.find((key) => schedule[key] !== undefined) ?? 'cron';
    throw refusal(kind, `${never} no date fits it.`);
  }
  if (first.at > endMs && (start || once)) throw refusal('end', `${never} it ends before its first time.`);
  const isAlwaysClosed = once
    ? setting.calendar.isWeekend(setting.zone.dayAt(first.at))
    : !timesUnder('skip', schedule, endless).next(searchFrom);
  if (nominal && schedule.onHoliday === 'skip' && isAlwaysClosed) {
    throw refusal('onHoliday', `${never} it skips closed days, and falls on no other.`);
  }
}
