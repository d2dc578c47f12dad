import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { advanceClock } from '../support/clock.ts';
import { describeShared } from '../support/each-database.ts';
import { until } from '../support/until.ts';
import { createDesk } from './desk.ts';
import { createOffice } from './office.ts';

const MINUTE = 60_000;

/** A desk whose Doer has so many slots, and takes and starts runs when the test says. */
async function createQueue(slots: number) {
  const desk = await createDesk();
  await desk.sql('update doers set slots = $1', [slots]);
  const [{ id: doer }] = await desk.sql('select id from doers');
  async function fill() {
    await desk.sql('select doer_renew_lease($1, 0, false)', [doer]);
    await desk.sql(
      `select doer_sync($1, jsonb_build_object('review', true, 'afterBatch', 0,
         'free', $2 - (select count(*) from live_runs where state = 'started')))`,
      [doer, slots],
    );
    await desk.sql(
      `update live_runs set started_at = clock(), attempt_started_at = clock()
       where state = 'started' and attempt_started_at is null`,
    );
  }
  return {
    ...desk,
    fill,
    async ask(task) {
      const [{ id }] = await desk.sql('select request_run($1) as id', [task]);
      await fill();
      return id;
    },
    /** The tasks that have a `waiting` alarm so many minutes on. */
    async alarmedAfter(minutes) {
      await advanceClock(desk.db, minutes * MINUTE);
      await fill();
      await desk.step();
      return (await desk.alarms()).flatMap(({ kind, task }) => (kind === 'waiting' ? [task] : []));
    },
  };
}

describeShared('long waits', () => {
  test('with every slot hung, system tasks run, and what waits is told in one mail within minutes', async () => {
    const office = await createOffice();
    await office.doer({ slots: 2 });
    await office.add({ name: 'hung', overlap: 'parallel', job: { wait: '9h' } });
    const hung = [await office.request('hung'), await office.request('hung')];
    for (const id of hung) await office.started(id);
    const { at, reach } = await office.nextInstant();
    const daily = { schedule: { daily: { at: at.slice(11, 19) }, timezone: 'UTC' }, job: { wait: '0s' } };
    for (const name of ['a', 'b', 'c']) await office.add({ name, ...daily, alarmTo: 'ops@example.com' });
    await reach();
    await until(async () => (await office.belfry.health.check()).runs.waiting === 3);
    for (const task of ['belfry-backlog-check', 'belfry-retention', 'belfry-daily-summary'])
      expect((await office.run(task)).status).toBe('done');
    expect((await office.belfry.health.check()).status).toBe('ok');

    await advanceClock(office.db, 5 * MINUTE + 1000);
    expect((await office.mail('ops', 1)).text.match(/has a free slot/g)).toHaveLength(3);
    expect(await runCli(['check'], office)).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('3 runs are stuck waiting for a Doer with a free slot.'),
    });
    for (const id of hung) await office.belfry.runs.kill({ id });
    await until(async () => (await office.belfry.health.check()).status === 'ok');
  });

  test('a burst is quiet while it drains, and alarms when it stops', async () => {
    const queue = await createQueue(1);
    await queue.add({ name: 'burst', overlap: 'parallel' });
    const ids = [];
    for (let count = 0; count < 5; count++) ids.push(await queue.ask('burst'));
    for (const id of ids.slice(0, 3)) {
      expect(await queue.alarmedAfter(4)).toEqual([]);
      await queue.end(id, 'done');
      await queue.fill();
    }
    expect(await queue.alarmedAfter(4)).toEqual([]);
    expect(await queue.alarmedAfter(2)).toEqual(['burst']);
  });

  test('a later attempt alarms too, and so does a run that waits for a Doer that is not there', async () => {
    const queue = await createQueue(1);
    for (const name of ['hung', 'again']) await queue.add({ name });
    await queue.add({ name: 'abroad', runOn: 'paris', missedAfter: '1d' });
    for (const task of ['hung', 'again', 'abroad']) await queue.ask(task);
    await queue.sql("update live_runs set attempt = 2 where state = 'waiting'");
    expect(await queue.alarmedAfter(6)).toEqual(['again', 'abroad']);
  });

  test('behind a lock or an earlier run it takes an hour, and longer if that run is as long as usual', async () => {
    const queue = await createQueue(10);
    await queue.add({ name: 'slow' });
    const first = await queue.ask('slow');
    await queue.alarmedAfter(90);
    await queue.end(first, 'done');
    await queue.add({ name: 'hung', lock: 'ledger' });
    await queue.add({ name: 'locked-out', lock: 'ledger' });
    await queue.add({ name: 'expected', expect: '1d' });
    for (const task of ['hung', 'hung', 'locked-out', 'slow', 'slow', 'expected', 'expected'])
      await queue.ask(task);
    expect(await queue.alarmedAfter(59)).toEqual([]);
    expect(await queue.alarmedAfter(2)).toEqual(['hung', 'locked-out']);
    expect(await queue.alarmedAfter(120)).toEqual(['hung', 'locked-out', 'slow']);
    expect(await queue.alarmedAfter(9 * 60)).toEqual(['hung', 'locked-out', 'slow', 'expected']);
  });
});
