import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { compileSchedule } from '../../src-main/schedule/compile-schedule.ts';
import { explainDays, explainRun } from '../../src-main/schedule/explain.ts';
import { mergeRuns } from '../../src-main/schedule/merge-runs.ts';
import { calendarsOf, ms, scheduleOf, shown, timetableOf } from './support.ts';

const cases = load(readFileSync(new URL('../fixtures/calendar/schedules.yaml', import.meta.url), 'utf8'));

test.each(cases)('$case', ({ schedule, closed, from, until, times }) => {
  const timetable = timetableOf(schedule, closed);
  const [fromMs, untilMs, expected] = [Date.parse(from), Date.parse(until), times.map(Date.parse)];
  expect([...timetable.between(fromMs, untilMs)].map(({ at }) => at)).toEqual(expected);
  expect([fromMs - 1, ...expected.slice(0, -1)].map((after) => timetable.next(after)?.at)).toEqual(expected);
  expect(timetable.summarize(fromMs - 1, untilMs - 1)?.count).toBe(expected.length);
});

const timesOf = (timetable, from, until) =>
  [...timetable.between(ms(from), ms(until))].map(({ at }) => shown(at));

test('a moved run keeps its nominal time and business date, and says why it moved', () => {
  const timetable = compileSchedule(
    scheduleOf({ monthly: { day: 1, at: '09:00' }, timezone: 'UTC', onHoliday: 'previous' }),
    calendarsOf({ rules: [{ name: "New Year's Day", month: 1, day: 1 }] }),
  );
  const run = timetable.next(ms('2029-12-15'));
  expect(run).toEqual({
    at: ms('2029-12-31 09:00'),
    nominalAt: ms('2030-01-01 09:00'),
    businessDate: '2030-01-01',
  });
  expect(explainRun(run, timetable)).toBe("Moved from 2030-01-01, New Year's Day");
  expect([...explainDays(timetable, ms('2030-01-01'), ms('2030-01-02'))]).toMatchObject([
    { outcome: 'moved-away', reason: "Moved to 2029-12-31 for New Year's Day" },
  ]);
});

test('merged runs take the unshifted nominal time, else the latest', () => {
  const nominalOf = (days, onHoliday) =>
    timetableOf({ weekly: { days, at: '07:00' }, onHoliday }).next(ms('2030-03-01 08:00')).businessDate;
  expect(nominalOf(['sat', 'sun', 'mon'], 'next')).toBe('2030-03-04');
  expect(nominalOf(['sat', 'sun'], 'next')).toBe('2030-03-03');
  expect(nominalOf(['fri', 'sat', 'sun'], 'previous')).toBe('2030-03-08');
  expect(nominalOf(['sat', 'sun'], 'previous')).toBe('2030-03-10');
});

test('several sets must all be open', () => {
  const calendars = calendarsOf(
    { name: 'Gulf', weekend: ['fri', 'sat'] },
    { name: 'West', days: ['2030-03-04'] },
  );
  const schedule = scheduleOf({
    daily: { at: '09:00' },
    timezone: 'UTC',
    holidays: ['Gulf', 'West'],
    onHoliday: 'skip',
  });
  expect(timesOf(compileSchedule(schedule, calendars), '2030-02-28', '2030-03-06')).toEqual([
    '2030-02-28 09:00',
    '2030-03-05 09:00',
  ]);
});

test('a change that skips the last hour of a day joins the next midnight in one run', () => {
  const timetable = timetableOf({ daily: { at: ['00:00', '23:30'] }, timezone: 'America/Nuuk' });
  expect(timesOf(timetable, '2030-03-30 03:00', '2030-04-01 00:45')).toEqual([
    '2030-03-31 01:00',
    '2030-04-01 00:30',
  ]);
});

test('hours between two times include both ends, and may run through midnight', () => {
  const every = { every: '2h', start: '2030-01-01' };
  expect(timesOf(timetableOf({ ...every, between: ['08:00', '10:00'] }), '2030-01-01', '2030-01-02')).toEqual(
    ['2030-01-01 08:00', '2030-01-01 10:00'],
  );
  expect(timesOf(timetableOf({ ...every, between: ['22:00', '01:00'] }), '2030-01-01', '2030-01-02')).toEqual(
    ['2030-01-01 00:00', '2030-01-01 22:00'],
  );
});

test('a year of very frequent runs is counted', () => {
  const year = [ms('2030-01-01'), ms('2031-01-01')];
  expect(timetableOf({ cron: '* * * * * *', timezone: 'Europe/Paris' }).summarize(...year).count).toBe(
    365 * 86_400,
  );
  expect(timetableOf({ every: '100ms', start: '2029-01-01' }).summarize(...year).count).toBe(365 * 864_000);
});

describe('a schedule is refused', () => {
  test.each([
    [{ cron: '0 0 30 2 *' }, /schedule.cron: .*never fire/],
    [{ monthly: { day: 31, months: [4, 6], at: '09:00' } }, /never fire/],
    [{ monthly: { businessDay: 24, at: '09:00' } }, /never fire/],
    [{ weekly: { days: 'sat', at: '09:00' }, onHoliday: 'skip' }, /onHoliday: .*never fire/],
    [{ every: '1d', start: '2030-01-01 03:00:00', between: ['08:00', '18:00'] }, /between: .*never fire/],
    [{ daily: { at: '09:00' }, start: '2030-02-01', end: '2030-01-01' }, /before its start/],
    [{ once: '2030-02-01', end: '2030-01-01' }, /ends before its first time/],
    [{ daily: { at: '09:00' }, holidays: 'Nowhere' }, /no holiday set called "Nowhere"/],
    [{ cron: '* * * *' }, /4 fields/],
    [{ cron: '' }, /0 fields/],
    [{ cron: '61 * * * *' }, /"61" does not fit the minute field/],
    [{ cron: 'H * * * *' }, /minute field/],
    [{ cron: '0 0 15W * *' }, /day of month field/],
    [{ cron: '0 0 * * L' }, /weekday field/],
    [{ cron: '@reboot' }, /does not name a time/],
    [{ every: '50ms' }, /at least 100ms/],
    [{ every: '5m', onHoliday: 'next' }, /only run or skip/],
    [{ evry: '5m' }, /^.*Did you mean "every"\?$/],
    [{ daily: { at: '24:00' } }, /"24:00" is not a time of day/],
    [{ daily: {} }, /daily.at.*required/],
    [{ weekly: { days: ['tues', 'funday'], at: '09:00' } }, /days\[1\].*"funday"/],
    [{ daily: { at: '09:00' }, cron: '@daily' }, /both "daily" and "cron"/],
    [{ once: '2030-02-30 09:00:00' }, /not a date and time/],
    [{ daily: { at: '09:00' }, timezone: 'Paris' }, /Did you mean "Europe\/Paris"/],
    [{ daily: { at: '09:00' }, timezone: 'BST' }, /not a time zone/],
  ])('%j', (schedule, message) => expect(() => timetableOf(schedule)).toThrow(message));

  test('when its sets leave no business day', () => {
    const calendars = calendarsOf({ name: 'A', weekend: ['mon', 'tue', 'wed', 'thu', 'fri'] }, { name: 'B' });
    const schedule = scheduleOf({ daily: { at: '09:00' }, holidays: ['A', 'B'], onHoliday: 'next' });
    expect(() => compileSchedule(schedule, calendars)).toThrow(/No business day/);
  });

  test('but not for being over, or for a single run that a holiday skips', () => {
    expect(timetableOf({ daily: { at: '09:00' }, end: '2001-01-01' }).next(ms('2030-01-01'))).toBeUndefined();
    expect(
      timetableOf({ once: '2030-01-01 09:00', onHoliday: 'skip' }, ['2030-01-01']).next(0),
    ).toBeUndefined();
  });
});

test('merging timetables loses and repeats nothing, also when a dense one begins late', () => {
  const sources = [
    { daily: { at: '09:00' } },
    { cron: '0 * * * *' },
    { every: '100ms', start: '2030-03-01 08:00', end: '2030-03-01 10:00' },
  ].map((schedule) => ({ timetable: timetableOf(schedule) }));
  const range = [ms('2030-01-01'), ms('2030-04-01')];
  const instants = [...mergeRuns(sources, ...range)].map((together) => together.map(({ run }) => run.at));
  const expected = sources.flatMap(({ timetable }) => [...timetable.between(...range)].map(({ at }) => at));
  expect(instants.flat().join()).toBe(expected.sort((one, other) => one - other).join());
  expect(instants.length).toBe(new Set(expected).size);
});
