import { afterEach, expect, test, vi } from 'vitest';
import { DatabaseClock } from '../../src-main/doer/database-clock.ts';

afterEach(() => vi.restoreAllMocks());

test('across a slow link, timers are never early, and recorded times are not behind', () => {
  const clock = new DatabaseClock();
  // The database is 5,000 ahead. The call is sent at 100, travels for 10, works for 30, and travels back for 10.
  vi.spyOn(performance, 'now').mockReturnValue(150);
  clock.observe(100, { began: 5110, now: 5140 });
  expect(clock.now()).toBe(5140);
  expect(clock.stamp()).toBe(5150);
});
