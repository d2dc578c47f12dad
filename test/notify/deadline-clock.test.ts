import { expect, test } from 'vitest';
import { nextDeadline } from '../../src-main/schedule/next-deadline.ts';

test('a deadline comes at a clock change that skips it, and the first time if one repeats it', () => {
  const next = (after, time) =>
    new Date(nextDeadline(Date.parse(after), time, 'America/New_York')).toISOString();
  expect(next('2030-03-10T05:00Z', '02:30')).toBe('2030-03-10T07:00:00.000Z');
  expect(next('2030-03-10T05:00Z', '03:30')).toBe('2030-03-10T07:30:00.000Z');
  expect(next('2030-11-03T04:00Z', '01:30')).toBe('2030-11-03T05:30:00.000Z');
  expect(next('2030-11-03T05:30Z', '01:30')).toBe('2030-11-04T06:30:00.000Z');
});
