import { expect, test } from 'vitest';
import { createTestDatabase } from '../support/database.ts';
import { describeEachDatabase } from '../support/each-database.ts';

describeEachDatabase('a deadline in a clock change', (kind) => {
  test('comes at the change if it is skipped, and the first time if it is repeated', async () => {
    const { db } = await createTestDatabase(kind);
    const next = async (after, time) =>
      (await db.query("select belfry.next_deadline($1, $2, 'America/New_York') as at", [after, time]))[0].at;
    expect(await next('2030-03-10T05:00Z', '02:30')).toBe('2030-03-10T07:00:00.000Z');
    expect(await next('2030-03-10T05:00Z', '03:30')).toBe('2030-03-10T07:30:00.000Z');
    expect(await next('2030-11-03T04:00Z', '01:30')).toBe('2030-11-03T05:30:00.000Z');
    expect(await next('2030-11-03T05:30Z', '01:30')).toBe('2030-11-04T06:30:00.000Z');
  });
});
