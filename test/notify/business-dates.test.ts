import { beforeAll, expect, test } from 'vitest';
import { advanceClock, setClock } from '../support/clock.ts';
import { describeShared } from '../support/each-database.ts';
import { until } from '../support/until.ts';
import { createDesk } from './desk.ts';
import { createOffice } from './office.ts';

const january = (day) => `2030-01-${String(day).padStart(2, '0')}`;
const NIGHTLY = { daily: { at: '22:00' }, timezone: 'UTC' };

describeShared('an alarm belongs to its business date', () => {
  let desk: Awaited<ReturnType<typeof createDesk>>;
  beforeAll(async () => {
    desk = await createDesk();
  });
  async function unresolved(task, key = 'businessDate') {
    await desk.step();
    return (await desk.alarms({ task, state: 'unresolved' })).map((alarm) => alarm[key]);
  }

  test('1 and 2 January fail, and 1 January is rerun', async () => {
    await desk.add({ name: 'close', schedule: NIGHTLY });
    for (const day of [1, 2]) await desk.finish('close', 'error', january(day));
    await desk.finish('close', 'done', january(1));
    expect(await unresolved('close')).toEqual([january(2)]);
  });

  test("a later date's success resolves only what was acknowledged, and an earlier date's nothing", async () => {
    await desk.add({ name: 'pay', schedule: NIGHTLY });
    const run = await desk.finish('pay', 'error', january(2));
    await desk.finish('pay', 'done', january(3));
    expect(await unresolved('pay')).toEqual([january(2)]);
    await desk.belfry.alarms.acknowledge({ run });
    await desk.finish('pay', 'done', january(1));
    expect(await unresolved('pay')).toEqual([january(2)]);
    await desk.finish('pay', 'done', january(4));
    expect(await unresolved('pay')).toEqual([]);
  });

  test('many dates that fail together are one mail, and each is resolved by its own rerun', async () => {
    await desk.add({ name: 'backfill' });
    for (const day of [1, 2, 3, 4, 5]) await desk.finish('backfill', 'error', january(day));
    await desk.step();
    expect(desk.subjects('backfill')).toEqual(['Alarm: backfill failed, and 4 more']);
    await desk.finish('backfill', 'done', january(5));
    expect(await unresolved('backfill')).toEqual([1, 2, 3, 4].map(january));
  });

  test('a missed deadline is not resolved by the next date', async () => {
    await desk.add({ name: 'report', deadline: '06:00' });
    await desk.pass(24 * 3_600_000);
    const [date] = await unresolved('report');
    await desk.finish('report', 'done', january(20));
    expect(await unresolved('report')).toEqual([date]);
    await desk.finish('report', 'done', date);
    expect(await unresolved('report')).toEqual([]);
  });

  test('the alarm for waiting stays while any of its runs waits', async () => {
    await desk.add({ name: 'follower' });
    const ids = [];
    for (const day of [7, 8])
      ids.push((await desk.sql("select request_run('follower', $1) as id", [january(day)]))[0].id);
    await desk.sql(
      "update live_runs set state = 'waiting', following_at = clock(), planned_at = clock() - interval '1 hour'",
    );
    expect(await unresolved('follower', 'kind')).toEqual(['waiting']);
    await desk.end(ids[1], 'done');
    await desk.finish('follower', 'done', january(9));
    expect(await unresolved('follower', 'kind')).toEqual(['waiting']);
    await desk.end(ids[0], 'done');
    expect(await unresolved('follower')).toEqual([]);
  });

  test('a target that is removed has its alarm resolved', async () => {
    await desk.add({ name: 'branches', forEach: { targets: ['north', 'south'] } });
    await desk.end((await desk.finish('branches', 'error')) + 1, 'error');
    expect(await unresolved('branches', 'target')).toEqual(['north', 'south']);
    await desk.edit('branches', { forEach: { targets: ['south'] } });
    expect(await unresolved('branches', 'target')).toEqual(['south']);
  });
});

describeShared('after five days with no Doer', () => {
  let office: Awaited<ReturnType<typeof createOffice>>;
  const unresolved = (task) => office.alarms({ task, state: 'unresolved' });
  const done = async (task, day) => {
    await office.run(task, { date: january(day) });
    await office.quiet();
  };

  beforeAll(async () => {
    office = await createOffice();
    const job = { wait: '0s' };
    // A Thursday.
    await setClock(office.db, '2030-01-03T08:00Z');
    await office.add({ name: 'nightly', schedule: NIGHTLY, job });
    await office.add({ name: 'weekdays', schedule: { cron: '0 22 * * 1-5', timezone: 'UTC' }, job });
    await office.add({ name: 'twice', schedule: { cron: '0 9,17 * * *', timezone: 'UTC' }, job });
    await advanceClock(office.db, 5 * 24 * 3_600_000);
    await office.doer();
    await until(async () => (await office.alarms({ state: 'open' })).filter(({ task }) => task).length >= 3);
  });

  test('the missed dates are one alarm, which stays until each is made up for', async () => {
    for (const day of [8, 7, 7, 3, 4, 5]) await done('nightly', day);
    expect(await unresolved('nightly')).toMatchObject([{ kind: 'missed', count: 5 }]);
    await done('nightly', 6);
    expect(await unresolved('nightly')).toEqual([]);
  });

  test('a date that was not planned makes up for none, and a rerun of the record does', async () => {
    for (const day of [3, 5, 6, 7]) await done('weekdays', day);
    const [{ runId }] = await unresolved('weekdays');
    await office.belfry.runs.rerun({ id: runId, dates: [january(4)] });
    await until(async () => (await unresolved('weekdays')).length === 0);
  });

  test("a task that is planned twice a day is mended by a later date's success, and not an earlier one's", async () => {
    await done('twice', 4);
    expect(await unresolved('twice')).toMatchObject([{ kind: 'missed', count: 10 }]);
    await done('twice', 8);
    expect(await unresolved('twice')).toEqual([]);
  });

  test('such a task has one alarm for the failures of all dates', async () => {
    await office.edit('twice', { job: { command: 'exit 1' } });
    for (const day of [8, 9]) await done('twice', day);
    expect(await unresolved('twice')).toMatchObject([{ count: 2, businessDate: january(9) }]);
  });
});
