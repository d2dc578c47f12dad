import { expect, test } from 'vitest';
import { setClock } from '../support/clock.ts';
import { describeEachDatabase, describeShared } from '../support/each-database.ts';
import { createFirm } from '../support/firm.ts';
import { createDesk } from './desk.ts';

describeEachDatabase('a time zone', (kind) => {
  test('gives a request its date before any Doer has looked', async () => {
    const firm = await createFirm(kind);
    await setClock(firm.db, '2030-01-01T19:00Z');
    const schedule = { daily: { at: '09:00' }, timezone: 'Asia/Calcutta' };
    await firm.add({ name: 'close', schedule, job: { wait: '0s' } });
    const [{ id }] = await firm.db.query("select belfry.request_run('close') as id");
    expect(await firm.belfry.runs.get({ id })).toMatchObject({ businessDate: '2030-01-02' });
  });
});

describeShared("a Doer's zone data", () => {
  test('follows clock changes, also after the clock is set far away', async () => {
    const desk = await createDesk();
    await desk.add({ name: 'close', schedule: { daily: { at: '09:00' }, timezone: 'America/New_York' } });
    const local = async (instant) =>
      (await desk.sql("select local_time($1, 'America/New_York')::text as time", [instant]))[0].time;
    await desk.step();
    expect(await local('2030-03-10T06:59:59Z')).toBe('2030-03-10 01:59:59');
    expect(await local('2030-03-10T07:00:00Z')).toBe('2030-03-10 03:00:00');
    for (const year of [2050, 2015]) {
      await setClock(desk.db, `${year}-01-01T00:00Z`);
      await desk.step();
      expect(await local(`${year}-01-01T12:00Z`)).toBe(`${year}-01-01 07:00:00`);
      expect(await local(`${year}-07-01T12:00Z`)).toBe(`${year}-07-01 08:00:00`);
    }
  });

  test('serves deadlines in a zone that the server does not know', async () => {
    // Node takes this name, and PostgreSQL never has.
    const timezone = 'IST';
    const desk = await createDesk();
    await expect(desk.sql('select from pg_timezone_names where name = $1', [timezone])).resolves.toEqual([]);
    const definition = { name: 'close', job: { wait: '0s' }, deadline: '06:00' };
    await desk.sql('select apply_changes($1)', [{ tasks: [{ definition, timezone }] }]);
    await desk.pass(12.5 * 3_600_000 - 1);
    expect(await desk.alarms()).toEqual([]);
    await desk.pass(1);
    expect(await desk.alarms()).toMatchObject([{ kind: 'deadline', businessDate: '2030-01-11' }]);
  });
});
