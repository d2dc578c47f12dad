import { expect, test } from 'vitest';
import { formatInstant, parseInstant } from '../../src-main/model/time/time.ts';
import { completeSchedule } from '../../src-main/schedule/complete-schedule.ts';
import { cronLineOf, simplifyCron } from '../../src-main/schedule/cron-forms.ts';
import {
  describeSchedule,
  scheduleForLog,
  scheduleNotes,
} from '../../src-main/schedule/describe-schedule.ts';
import { ms, scheduleOf, timetableOf } from './support.ts';

test('a schedule is stored in one spelling, however it was typed', () => {
  const stored = scheduleOf({
    weekly: { days: ['THU', 'Tuesday', 'thu'], at: ['18:00:00', '6:05'] },
    timezone: 'europe/paris',
    onHoliday: 'Next',
    start: '2030-1-5 6:00',
    end: '2030-06-30',
  });
  expect(stored).toEqual({
    weekly: { days: ['tue', 'thu'], at: ['06:05', '18:00'] },
    timezone: 'Europe/Paris',
    onHoliday: 'next',
    start: '2030-01-05 06:00:00',
    end: '2030-06-30 23:59:59',
  });
  expect(scheduleOf(stored)).toEqual(stored);
  expect(scheduleOf({ cron: '@daily', timezone: 'asia/kolkata' }).timezone).toBe('Asia/Kolkata');
});

test.each([
  [{ every: '90m', between: ['08:00', '18:00'] }, 'Every 1 hour 30 minutes between 08:00 and 18:00'],
  [{ daily: { at: '07:30', every: 2 }, timezone: 'UTC' }, 'Every 2 days at 07:30 (UTC)'],
  [
    { weekly: { days: ['tue', 'thu'], at: '06:00' }, onHoliday: 'skip' },
    'Every Tuesday and Thursday at 06:00, except on weekends and holidays',
  ],
  [{ monthly: { day: [1, 'last'], at: '18:00' } }, 'On the 1st and last day of every month at 18:00'],
  [
    { monthly: { businessDay: -2, months: [6, 12], at: '18:00' } },
    'On the 2nd-to-last business day of June and December at 18:00',
  ],
  [{ cron: '*/15 9-17 * * 1-5' }, 'Every 15 minutes from 09:00 to 17:45 on Monday to Friday'],
  [{ cron: '*/7 * * * *' }, 'At minutes 0, 7, 14, 21, 28, 35, 42, 49 and 56 of every hour'],
  [{ cron: '@hourly' }, 'Every hour'],
  [{ cron: '*/10 * * * * *' }, 'Every 10 seconds'],
  [{ cron: '0 0 13 * 5' }, 'At 00:00 on the 13th of every month, and also on Friday'],
  [{ cron: '0 0 */15 * mon' }, 'At 00:00 on the 1st, 16th and 31st of every month if that falls on Monday'],
  [{ cron: '0 6 * * 5L' }, 'At 06:00 on the last Friday of the month'],
])('%j reads back', (schedule, sentence) => expect(describeSchedule(scheduleOf(schedule))).toBe(sentence));

test('the log form has three parts', () => {
  expect(scheduleForLog(scheduleOf({ every: '5m' }))).toBe('Every 5 minutes; runs on holidays; no end');
});

test('day 31 names the months that it skips', () => {
  expect(scheduleNotes(scheduleOf({ cron: '0 9 31 * *' }))[0]).toContain(
    'February, April, June, September and November',
  );
});

test.each(['30 6,18 * * *', '0 9 * * 0,1-3', '15 0 9 1,L 3,6 *', '0 9 * * fri#3', '0 9 * 11 4L', '@weekly'])(
  '%s has a plain form with the same times, and converts back',
  (cron) => {
    const plain = simplifyCron(scheduleOf({ cron }));
    const [asCron, asPlain, andBack] = [{ cron }, plain, { cron: cronLineOf(plain) }].map((schedule) => [
      ...timetableOf({ ...schedule, timezone: 'Europe/London' }).between(ms('2030-01-01'), ms('2032-01-01')),
    ]);
    expect(plain.cron).toBeUndefined();
    expect(asPlain).toEqual(asCron);
    expect(andBack).toEqual(asCron);
  },
);

test('no form is offered that would change the times', () => {
  for (const cron of ['0 0 13 * 5', '0 * * * *', '0 0 * 6 1'])
    expect(simplifyCron(scheduleOf({ cron }))).toBeUndefined();
  expect(cronLineOf(scheduleOf({ daily: { at: ['06:00', '18:30'] } }))).toBeUndefined();
});

test('the zone of the first save lasts, and an implied start lasts until the schedule changes', () => {
  const first = completeSchedule(
    scheduleOf({ every: '5m' }),
    undefined,
    ms('2030-01-01 12:00'),
    'Europe/Paris',
  );
  expect(first).toEqual({ every: '5m', timezone: 'Europe/Paris', start: '2030-01-01 13:00:00' });
  const later = (every) =>
    completeSchedule(scheduleOf({ every }), first, ms('2030-02-01 12:00'), 'Asia/Tokyo');
  expect(later('5m')).toEqual(first);
  expect(later('6m')).toEqual({ every: '6m', timezone: 'Europe/Paris', start: '2030-02-01 13:00:00' });
});

test('an implied start in a repeated hour names the right instant', () => {
  const now = ms('2030-11-03 06:30');
  const { start } = completeSchedule(scheduleOf({ every: '1h' }), undefined, now, 'America/New_York');
  expect(parseInstant(start, 'America/New_York')).toBe(now);
});

test('times are read and shown in a zone', () => {
  expect(parseInstant('2030-07-01T09:00:00.25-04:30', 'UTC')).toBe(ms('2030-07-01 13:30') + 250);
  expect(formatInstant(parseInstant('2030-07-01', 'Asia/Tokyo'), 'UTC')).toBe('2030-06-30 15:00:00');
});
