import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY, ms, timetableOf } from './support.ts';

const STEP = 15 * 60_000;
const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
const ZONES = [
  'UTC',
  'America/New_York',
  'Europe/London',
  'Australia/Lord_Howe',
  'America/Havana',
  'Africa/Cairo',
  'Asia/Kathmandu',
];
const [FIRST, LAST] = [ms('2030-02-01'), ms('2030-12-01')];

/** Every quarter hour and what the zone's clocks read then, from `Intl` alone. */
const readings = new Map();
function readingsIn(timeZone) {
  if (!readings.has(timeZone)) {
    const format = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
    const instants = Array.from({ length: (LAST - FIRST) / STEP }, (_, index) => FIRST + index * STEP);
    readings.set(
      timeZone,
      instants.map((at) => ({ at, wall: ms(format.format(at)) })),
    );
  }
  return readings.get(timeZone);
}

const dateOf = (wall) => new Date(wall).toISOString().slice(0, 10);
const timeOf = (wall) => new Date(wall).toISOString().slice(11, 16);
const isOpen = (wall, closed) => new Date(wall).getUTCDay() % 6 !== 0 && !closed.includes(dateOf(wall));

function isOn({ daily, weekly, monthly }, midnight, closed) {
  const date = new Date(midnight);
  if (!monthly) return Boolean(daily) || weekly.days.includes(WEEKDAYS[date.getUTCDay()]);
  const month = Array.from({ length: 63 }, (_, index) => midnight + (index - 31) * DAY).filter(
    (each) => new Date(each).getUTCMonth() === date.getUTCMonth(),
  );
  const nthOf = (days, nth) => days.at(nth === 'last' ? -1 : nth > 0 ? nth - 1 : nth) === midnight;
  if (monthly.businessDay)
    return nthOf(
      month.filter((each) => isOpen(each, closed)),
      monthly.businessDay,
    );
  if (monthly.day) return nthOf(month, monthly.day);
  return nthOf(
    month.filter((each) => WEEKDAYS[new Date(each).getUTCDay()] === monthly.weekday),
    monthly.nth,
  );
}

/** The manual's rules, followed forwards from each nominal day with no shortcut. */
function bruteForce(schedule, closed) {
  const { timezone, onHoliday, every, between, cron } = schedule;
  const clocks = readingsIn(timezone);
  if (every || cron) {
    const ticks = ({ at, wall }) =>
      cron
        ? timeOf(wall).endsWith(':30')
        : (at - FIRST) % (parseInt(every, 10) * 60_000) === 0 &&
          timeOf(wall) >= between[0] &&
          timeOf(wall) <= between[1];
    return clocks
      .filter((each) => ticks(each) && (onHoliday === 'run' || isOpen(each.wall, closed)))
      .map(({ at }) => [at, at]);
  }
  const instantOf = (wall) =>
    clocks.slice(Math.max(0, (wall - DAY - FIRST) / STEP)).find((each) => each.wall >= wall).at;
  const runs = new Map();
  for (let midnight = FIRST + 15 * DAY; midnight < LAST - 15 * DAY; midnight += DAY) {
    if (!isOn(schedule, midnight, closed) || (onHoliday === 'skip' && !isOpen(midnight, closed))) continue;
    let landing = midnight;
    while (onHoliday !== 'run' && !isOpen(landing, closed)) landing += onHoliday === 'next' ? DAY : -DAY;
    const time = ms(`1970-01-01 ${(schedule.daily ?? schedule.weekly ?? schedule.monthly).at}`);
    const at = instantOf(landing + time);
    if (runs.get(at) !== at) runs.set(at, instantOf(midnight + time));
  }
  return [...runs].sort(([one], [other]) => one - other);
}

const at = fc.constantFrom('00:00', '00:30', '01:30', '02:00', '02:15', '09:00', '23:30');
const nth = fc.constantFrom(1, 3, 5, 'last');
const clockBased = fc.oneof(
  fc.record({ daily: fc.record({ at }) }),
  fc.record({ weekly: fc.record({ days: fc.subarray(WEEKDAYS, { minLength: 3 }), at }) }),
  fc.record({ monthly: fc.record({ day: fc.constantFrom(1, 10, 29, 31, 'last'), at }) }),
  fc.record({ monthly: fc.record({ weekday: fc.constantFrom('mon', 'fri'), nth, at }) }),
  fc.record({ monthly: fc.record({ businessDay: fc.constantFrom(1, 3, 20, -1, -2), at }) }),
);
const evenlyTicking = fc.oneof(
  fc.constant({ cron: '30 * * * *' }),
  fc.record({
    every: fc.constantFrom('45m', '90m', '1515m'),
    between: fc.constantFrom(['00:00', '23:59'], ['01:30', '02:30'], ['08:00', '18:00']),
    start: fc.constant('2030-02-01T00:00:00Z'),
  }),
);
const schedules = fc
  .tuple(
    fc.oneof(
      { weight: 5, arbitrary: fc.tuple(clockBased, fc.constantFrom('run', 'skip', 'previous', 'next')) },
      { weight: 1, arbitrary: fc.tuple(evenlyTicking, fc.constantFrom('run', 'skip')) },
    ),
    fc.constantFrom(...ZONES),
  )
  .map(([[form, onHoliday], timezone]) => ({ ...form, onHoliday, timezone }));
const closedDays = fc.array(
  fc.integer({ min: 0, max: 300 }).map((day) => dateOf(FIRST + day * DAY)),
  { maxLength: 60, size: 'max' },
);
const [FROM, UNTIL] = [ms('2030-03-01'), ms('2030-11-06')];

test('planned and nominal times are those that brute force finds', () => {
  fc.assert(
    fc.property(schedules, closedDays, (schedule, closed) => {
      const runs = [...timetableOf(schedule, closed).between(FROM, UNTIL)].map((run) => [
        run.at,
        run.nominalAt,
      ]);
      expect(runs).toEqual(
        bruteForce(schedule, closed).filter(([planned]) => planned >= FROM && planned < UNTIL),
      );
    }),
    { seed: 1, numRuns: 150 },
  );
}, 120_000);

test('times strictly increase, are the same from any earlier instant, and never land on a closed day', () => {
  const anySchedule = fc.oneof(
    schedules,
    fc.record({
      cron: fc.constantFrom('*/20 0-3,23 * * *', '0,30 2 * * 0', '30 * * * 0,6', '0 0 L * 5L'),
      onHoliday: fc.constantFrom('previous', 'next'),
      timezone: fc.constantFrom(...ZONES, 'America/Santiago', 'America/Nuuk'),
    }),
  );
  fc.assert(
    fc.property(anySchedule, closedDays, fc.integer({ min: FROM, max: UNTIL }), (schedule, closed, asked) => {
      const timetable = timetableOf(schedule, closed);
      const runs = [...timetable.between(FROM, UNTIL)];
      const later = runs.filter((run) => run.at > asked);
      expect(runs.filter((run, index) => run.at <= runs[index - 1]?.at)).toEqual([]);
      expect(new Set(runs.map((run) => run.nominalAt)).size).toBe(runs.length);
      expect(timetable.summarize(asked, UNTIL - 1)).toEqual(
        later[0] && { count: later.length, first: later[0], last: later.at(-1) },
      );
      if (later[0]) expect(timetable.next(asked)).toEqual(later[0]);
      if (schedule.onHoliday === 'run') return;
      expect(runs.filter((run) => !isOpen(timetable.zone.wallAt(run.at), closed))).toEqual([]);
    }),
    { seed: 2, numRuns: 200 },
  );
}, 120_000);
