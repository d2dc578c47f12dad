import { afterEach, beforeEach, expect, test } from 'vitest';
import { advanceClock } from '../support/clock.ts';
import { describeShared } from '../support/each-database.ts';
import { createFirm, type Firm, timesIn } from '../support/firm.ts';
import { cleanUpNow } from '../support/scratch.ts';
import { until } from '../support/until.ts';

const job = { wait: '0s' };
const waitsFor = (words) => (run) => run.status === 'waiting' && run.message.includes(words);

describeShared('runs that wait', () => {
  let firm: Firm;
  beforeEach(async () => {
    firm = await createFirm();
  });
  afterEach(async () => {
    await cleanUpNow();
    expect(firm.problems).toEqual([]);
  });
  const twoDoers = () => Promise.all([firm.doer({ name: 'one' }), firm.doer({ name: 'two' })]);

  test('a full Doer takes note, so runs wait for a slot and are not missed', async () => {
    await firm.belfry.settings.save({ lease: '10m' });
    await firm.doer({ slots: 2 });
    const { at: once, reach } = await firm.nextInstant();
    for (const name of 'abcde')
      await firm.add({ name, schedule: { once }, missedAfter: '1m', job: firm.gated('slot') });
    const later = new Date(Date.parse(once) + 120_000).toISOString();
    await firm.add({ name: 'later', schedule: { once: later }, missedAfter: '1h', job });
    await reach();
    await until(
      async () =>
        (
          await firm.db.query("select from belfry.live_runs where state = 'waiting' and planned_at = $1", [
            once,
          ])
        ).length === 3,
    );
    await advanceClock(firm.db, 120_000);
    await firm.runsWhen('later', (runs) => runs.some(waitsFor('free slot')));
    expect(await firm.runs(undefined, { status: 'started' })).toHaveLength(2);
    firm.open('slot');
    await firm.runsWhen(undefined, (runs) => runs.filter((run) => run.status === 'done').length === 6);
  });

  test('under skip, planned times are counted as skipped, and a request waits', async () => {
    await twoDoers();
    await firm.add({ name: 'skip', schedule: { every: '200ms' }, job: firm.gated('skip') });
    await firm.runsWhen('skip', (runs) => runs.some((run) => run.status === 'skipped' && run.count >= 3));
    const asked = await firm.request('skip');
    await firm.runWhen(asked, waitsFor('earlier run'));
    expect(await firm.runs('skip', { status: 'started' })).toHaveLength(1);
    firm.open('skip');
    expect((await firm.ended(asked)).status).toBe('done');
  });

  test('a request that starts just before a staged time keeps that time from overlapping it', async () => {
    await twoDoers();
    const { at, reach } = await firm.nextInstant();
    await firm.add({ name: 'staged', schedule: { once: at }, job: firm.gated('never') });
    await until(
      async () => (await firm.db.query("select from belfry.live_runs where group_name = ''")).length === 1,
    );
    await firm.started(await firm.request('staged'));
    await reach();
    const runs = await firm.runsWhen('staged', (all) => all.length === 2 && all[1].status !== 'waiting');
    expect(runs.map((run) => run.status)).toEqual(['started', 'skipped']);
  });

  test('under queue, runs start in order and one at a time', async () => {
    await twoDoers();
    const command = 'echo "in $BELFRY_PLANNED_AT" >> order; sleep 0.25; echo out >> order';
    await firm.add({
      name: 'queue',
      schedule: { every: '100ms' },
      overlap: 'queue',
      job: { command, cwd: firm.folder },
    });
    const lines = await until(() => firm.lines('order').length >= 10 && firm.lines('order').slice(0, 10));
    expect(lines.map((line) => line.split(' ')[0]).join(' ')).toBe('in out '.repeat(5).trim());
    const times = lines.filter((line) => line !== 'out').map((line) => Date.parse(line.slice(3)));
    expect(times.map((time) => time - times[0])).toEqual([0, 100, 200, 300, 400]);
  });

  test('under replace, the earlier run is killed and the later starts after it', async () => {
    await twoDoers();
    await firm.add({ name: 'replace', overlap: 'replace', job: { wait: '1h' } });
    const first = await firm.started(await firm.request('replace'));
    const second = await firm.started(await firm.request('replace'));
    const killed = await firm.ended(first.id);
    expect(killed).toMatchObject({ status: 'killed', cause: 'overlap' });
    expect(second.status).toBe('started');
  });

  test('tasks that share a lock wait for each other, and startWithin ends the wait', async () => {
    await twoDoers();
    await firm.add({ name: 'holder', lock: 'ledger', job: firm.gated('lock') });
    await firm.add({ name: 'patient', lock: 'ledger', runOn: 'two', job });
    await firm.add({ name: 'impatient', lock: 'ledger', startWithin: '300ms', job });
    const holder = await firm.started(await firm.request('holder'));
    const patient = await firm.request('patient');
    expect((await firm.ended(await firm.request('impatient'))).status).toBe('expired');
    await firm.runWhen(patient, waitsFor(`the lock "ledger", which run ${holder.id} holds`));
    firm.open('lock');
    expect(await firm.ended(patient)).toMatchObject({ status: 'done', doer: 'two' });
  });

  test('a waiting run can be killed, and is skipped when its task is deleted', async () => {
    await firm.add({ name: 'idle', job });
    const [killed, orphan] = [await firm.request('idle'), await firm.request('idle')];
    expect((await firm.belfry.runs.kill({ id: killed })).status).toBe('killed');
    await firm.belfry.tasks.delete({ names: ['idle'] });
    expect(await firm.ended(orphan)).toMatchObject({ status: 'skipped', cause: 'deleted', task: 'idle' });
  });

  test('a maintenance window passes over its group only, and what it passed over can be run', async () => {
    await firm.doer();
    // In parallel, or a run that was waiting as the window opened would hold up the rerun until it closes.
    await firm.add({
      name: 'inside',
      group: 'Finance',
      schedule: { every: '200ms' },
      overlap: 'parallel',
      job,
    });
    await firm.add({ name: 'outside', schedule: { every: '200ms' }, job });
    const { id } = await firm.belfry.maintenance.start({
      group: 'Finance',
      reason: 'Ledger upgrade',
      for: '1h',
    });
    // A window holds from when it is acknowledged, a moment after its stated start.
    const [{ since }] = await firm.db.query('select belfry.utc_text(belfry.clock()) as since');
    await until(async () => (await firm.belfry.maintenance.list())[0].passedOver >= 3);
    await until(async () => (await firm.runs('outside', { since, status: 'done' })).length > 0);
    expect(await firm.runs('inside', { since, status: 'done' })).toEqual([]);
    const [passed] = await firm.runs('inside', { maintenanceId: id });
    expect(passed).toMatchObject({ status: 'skipped', message: expect.stringContaining('Ledger upgrade') });
    expect((await firm.ended((await firm.belfry.runs.rerun({ id: passed.id })).run.id)).status).toBe('done');
    await firm.belfry.maintenance.end({ id });
    await firm.runsWhen(
      'inside',
      (runs) => runs.at(-1).status === 'done' && runs.at(-1).trigger === 'schedule',
    );
  });

  test("a person's open transaction holds up its own task and no other", async () => {
    await firm.doer();
    const { at: once, reach } = await firm.nextInstant();
    const tasks = ['held', 'free'].map((name) => ({ name, schedule: { once }, job }));
    await firm.belfry.files.apply({
      file: { name: 'tasks.json', bytes: Buffer.from(JSON.stringify({ tasks })) },
    });
    await until(async () => (await firm.db.query('select from belfry.batches where size = 2')).length === 1);
    const rolledBack = firm.db.transaction(async (transaction) => {
      await transaction.query("select belfry.set_task_status('held', 'suspended')");
      await reach();
      await firm.runsWhen('free', (runs) => runs[0]?.status === 'done');
      expect(await firm.runs('held', { status: 'done' })).toEqual([]);
      throw new Error('changed my mind');
    });
    await expect(rolledBack).rejects.toThrow('changed my mind');
    expect(timesIn(await firm.runsWhen('held', (runs) => runs[0]?.status === 'done'))).toBe(1);
  });
});
