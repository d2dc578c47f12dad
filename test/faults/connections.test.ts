import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeShared } from '../support/each-database.ts';
import { secondsAhead } from '../support/firm.ts';
import { pgBouncerProgram, startPgBouncer } from '../support/pgbouncer.ts';
import { startPostgres } from '../support/postgres.ts';
import { until } from '../support/until.ts';
import { canFakeTime } from './machine.ts';
import { createSetting } from './setting.ts';

describeShared('connections', () => {
  test('a Doer started before its database waits for it', async () => {
    const server = await startPostgres(['fsync = off']);
    const firm = await createSetting({ server });
    await firm.add({ name: 'hello', job: { wait: '0s' } });
    await server.stop();
    const a = await firm.machine('a', { wait: false });
    await a.doer.waitFor('Trying again');
    await server.start();
    await a.doer.waitFor('is running on');
    await firm.runIs(await until(() => firm.request('hello')), 'done');
  });

  test('a Doer notices a link that has gone silent, and its time limits hold meanwhile', async () => {
    const firm = await createSetting();
    const a = await firm.machine('a');
    await firm.add({ name: 'stuck', killAfter: '2s', job: firm.witnessed('never') });
    const id = await firm.request('stuck');
    await firm.startedJobs(1);
    a.proxy.silence();
    await a.doer.waitFor('Trying again');
    a.proxy.mend();
    expect(await firm.ended(id)).toMatchObject({ status: 'killed', cause: 'time-limit' });
  });

  test('the server is told to give up on a dead link that holds the turn', async () => {
    const { db } = await createSetting();
    const settings = await db.transaction(async ({ query }) => {
      await query(`select belfry.doer_advance_plans('[]')`);
      return query(`select current_setting('tcp_keepalives_idle') as idle`);
    });
    expect(settings).toEqual([{ idle: '4' }]);
  });

  test.skipIf(!pgBouncerProgram())(
    'through PgBouncer in transaction mode, times, requests and kills all work',
    async () => {
      const firm = await createSetting();
      const url = await startPgBouncer(firm.url);
      await Promise.all([firm.machine('a', { url }), firm.machine('b', { url })]);
      await firm.add({
        name: 'tick',
        schedule: { every: '300ms' },
        overlap: 'parallel',
        job: firm.witnessed('.'),
      });
      await firm.add({ name: 'long', lock: 'ledger', job: firm.gated('never') });
      const id = await firm.request('long');
      await firm.started(id);
      await firm.belfry.runs.kill({ id });
      await firm.runIs(id, 'killed');
      await firm.startedJobs(8);
      await firm.belfry.tasks.suspend({ names: ['tick'] });
      const runs = await firm.runsWhen('tick', (all) => all.every((run) => run.endedAt));
      const done = runs.filter((run) => run.status === 'done').map((run) => String(run.id));
      expect(firm.lines('starts').sort()).toEqual(done.sort());
    },
  );

  test('a Doer whose database is restored while it is cut off writes nothing there, and starts afresh', async () => {
    const firm = await createSetting();
    const a = await firm.machine('a');
    await firm.add({ name: 'long', job: firm.witnessed('gate') });
    const path = join(firm.folder, 'backup');
    const id = await firm.request('long');
    await firm.started(id);
    await firm.belfry.database.backup({ path });
    // A restore is refused while a Doer is in touch.
    a.proxy.refuse();
    await until(async () => {
      await firm.db.query(`update belfry.doers set last_seen = now() - interval '1 hour'`);
      return firm.belfry.database.restore({ path, replace: true });
    });
    firm.open('gate');
    await until(async () => (await a.disk.spooled()).length === 1);
    a.proxy.mend();
    await a.doer.waitFor('no longer knows this Doer');
    await firm.doerIs(a.name, 'alive');
    expect(await firm.belfry.runs.get({ id })).toMatchObject({ status: 'lost', cause: 'copied' });
    expect(await firm.output(id)).toBe('');
    expect(await a.disk.spooled()).toHaveLength(1);

    await firm.belfry.database.resume({});
    const again = await firm.request('long');
    await firm.runIs(again, 'done');
    expect(firm.lines('starts')).toEqual([String(id), String(again)]);
  });

  describe.skipIf(!canFakeTime())('clocks', () => {
    test.for(['+300', '-300'])(
      "a Doer whose clock is %s s out runs a time once, by the database's",
      async (clock) => {
        const firm = await createSetting();
        const a = await firm.machine('a', { clock });
        await until(async () => Math.abs((await firm.doerNamed(a.name)).skewMs - clock * 1000) < 5000);
        await firm.add({ name: 'later', schedule: { once: secondsAhead(240) }, job: firm.witnessed('.') });
        await firm.add({ name: 'tick', schedule: { every: '1s' }, job: firm.witnessed('.') });
        const runs = await firm.runsWhen('tick', (all) => all.some((run) => run.status === 'done'));
        const { id, plannedAt, startedAt, endedAt } = runs.find((run) => run.status === 'done');
        const instants = [plannedAt, startedAt, endedAt, new Date().toISOString()];
        expect(instants.toSorted()).toEqual(instants);
        expect(firm.lines('starts').filter((line) => line === String(id))).toHaveLength(1);
        expect(await firm.runs('later')).toEqual([]);
      },
    );

    test('a Doer that wakes from sleep, with its date moved on, runs the time it slept through once', async () => {
      const firm = await createSetting();
      const a = await firm.machine('a', { clock: '+0' });
      const once = secondsAhead(3);
      a.freeze();
      await firm.add({ name: 'once', schedule: { once, timezone: 'UTC' }, job: firm.witnessed('.') });
      await firm.backdate('once', '1 minute');
      a.setClock('+28800');
      await until(() => new Date().toISOString() > once);
      a.thaw();
      const runs = await firm.runsWhen('once', ([run]) => run?.endedAt);
      expect(runs).toMatchObject([{ status: 'done', plannedAt: once }]);
      expect(firm.lines('starts')).toHaveLength(1);
    });
  });
});
