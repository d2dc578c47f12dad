import { beforeAll, expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { describeEachDatabase, describeShared } from '../support/each-database.ts';
import { startWebhook } from '../support/mailbox.ts';
import { freePort } from '../support/postgres.ts';
import { until } from '../support/until.ts';
import { ADMIN, createOffice } from './office.ts';

const NOTHING = { wait: '0s' };
const FAR_OFF = { once: '2099-01-01 00:00:00' };

describeEachDatabase('retention', (kind) => {
  test('deletes by age and by cap, as task, group and settings say, and keeps what is still needed', async () => {
    const office = await createOffice(kind, {
      settings: { retention: { groups: { Audit: { runs: '3650d', output: '3650d' } } } },
    });
    const { db } = office;
    /** Runs an hour apart, of which the newest is `days` old, each with output and an item. */
    const history = (task, count, days, status = 'done') =>
      db.query(
        `with made as (
           insert into belfry.runs (id, task_id, revision_id, group_name, trigger, request_id, nominal_at, planned_at, business_date, target, status, ended_at)
           select nextval('belfry.run_ids'), id, revision_id, group_name, 'schedule', 0, at, at, at::date, '', $4, at
           from belfry.tasks, generate_series(0, $2::int - 1) n, lateral (select now() - make_interval(days => $3, hours => n)) t (at)
           where name = $1 returning id),
         items as (insert into belfry.run_items select $1, id from made)
         insert into belfry.run_output select id, 1, 0, 'words' from made`,
        [task, count, days, status],
      );
    await office.add({ name: 'usual', job: NOTHING });
    await office.add({ name: 'audited', group: 'Audit', job: NOTHING });
    await office.add({ name: 'frequent', group: 'Audit', job: NOTHING, retention: { successes: 10 } });
    await office.add({ name: 'yearly', schedule: FAR_OFF, job: NOTHING });
    await office.add({ name: 'locker', job: NOTHING });
    await office.add({ name: 'dropped', job: NOTHING });
    await history('usual', 2500, 500);
    await history('usual', 3, 100);
    await history('usual', 2, 1);
    await history('audited', 4, 500);
    await history('frequent', 50, 1);
    await history('frequent', 2, 20, 'error');
    await history('yearly', 5, 500);
    await history('locker', 2, 500, 'lost');
    await history('locker', 1, 1);
    await history('dropped', 3, 500);
    await db.query("select belfry.delete_task('dropped')");
    await db.query(
      "insert into belfry.held_locks select 'ledger', max(id) from belfry.runs where status = 'lost'",
    );
    await db.query("update belfry.revisions set saved_at = now() - interval '600 days'");
    await db.query("update belfry.log_pages set at = now() - interval '31 days'");
    const audited = await db.query('select id from belfry.audit');

    await office.doer();
    const run = await office.run('belfry-retention');
    expect(await office.output(run.id)).toContain('Runs deleted: 2548');
    const kept = await db.query(
      `select item, count(*) as runs, count(o.run_id) as outputs from belfry.run_items i left join belfry.run_output o using (run_id) group by 1`,
    );
    expect(Object.fromEntries(kept.map(({ item, runs, outputs }) => [item, [runs, outputs]]))).toEqual({
      usual: [5, 2],
      audited: [4, 4],
      frequent: [12, 12],
      yearly: [1, 0],
      locker: [2, 1],
    });
    expect(await db.query("select from belfry.revisions where name = 'dropped'")).toEqual([]);
    expect((await office.belfry.log.list()).rows).toEqual([]);
    expect(await db.query('select id from belfry.audit')).toEqual(expect.arrayContaining(audited));
  });
});

describeShared('system tasks', () => {
  let office: Awaited<ReturnType<typeof createOffice>>;
  beforeAll(async () => {
    office = await createOffice('shared', {
      settings: { alarms: { backlog: 3 }, summaryTo: 'boss@example.com' },
    });
  });
  const openKinds = async () => (await office.alarms({ state: 'open' })).map(({ kind }) => kind).sort();

  test('a week with no Doer raises no alarm, and each catches up once', async () => {
    await office.backdate('belfry-daily-summary', '7 days');
    await office.doer({ slots: 2 });
    await office.runsWhen('belfry-daily-summary', (runs) => runs.at(-1)?.status === 'done');
    expect((await office.mail('boss', 1)).subject).toBe(
      '[Belfry] Daily summary: 0 done, 0 not, nothing unresolved',
    );
    expect(await office.alarms()).toEqual([]);
  });

  test('the check alerts on a backlog, a task with no Doer and holidays running out, and clears each', async () => {
    await office.add({ name: 'abroad', runOn: 'paris', schedule: FAR_OFF, job: NOTHING });
    await office.add({ name: 'queued', overlap: 'queue', job: office.gated('queued') });
    for (let count = 0; count < 4; count++) await office.request('queued');
    await until(async () => (await office.belfry.health.check()).runs.waiting === 3);
    await office.db.query(
      "update belfry.live_runs set due_at = due_at - interval '5 minutes' where hold is not null",
    );
    const holidays = (date) => ({
      file: {
        name: 'a.json',
        bytes: Buffer.from(JSON.stringify({ holidaySets: [{ name: 'Plant', days: [{ date }] }] })),
      },
    });
    await office.belfry.files.apply(holidays('2020-01-01'));
    for (let round = 0; round < 2; round++) await office.run('belfry-backlog-check');
    await office.quiet();
    expect(await openKinds()).toEqual(['backlog', 'holidays', 'no-doer']);
    expect(office.mailbox.subjects(ADMIN)).toHaveLength(1);
    expect((await office.mailbox.nth(ADMIN, 1)).text).toContain(
      'No live Doer answers to "paris", which 1 task needs: abroad.',
    );

    office.open('queued');
    await office.runsWhen('queued', (runs) => runs.every(({ status }) => status === 'done'));
    await office.edit('abroad', { runOn: undefined });
    await office.belfry.files.apply(holidays('2099-01-01'));
    await office.run('belfry-backlog-check');
    await office.quiet();
    expect(await openKinds()).toEqual([]);
  });

  test('suspending one raises an alert', async () => {
    await office.belfry.tasks.suspend({ names: ['belfry-retention'] });
    await until(async () => (await openKinds()).includes('system-paused'));
    await office.belfry.tasks.activate({ names: ['belfry-retention'] });
    await until(async () => (await openKinds()).length === 0);
  });

  test('no other task may do their work', async () => {
    const task = { name: 'mine', job: { composite: [{ system: 'retention' }] } };
    await expect(office.add(task)).rejects.toThrow("only for Belfry's own tasks");
    const changes = JSON.stringify({ tasks: [{ definition: task, timezone: 'UTC' }] });
    await expect(office.db.query('select belfry.apply_changes($1)', [changes])).rejects.toThrow(
      'system_jobs_stay_in_their_group',
    );
  });
});

describeShared('watching Belfry', () => {
  test('check gives the exit codes of a monitoring plug-in, and a Doer calls its URL and serves metrics', async () => {
    const [hook, port] = [await startWebhook(), await freePort()];
    const office = await createOffice('shared', {
      settings: { monitoring: { heartbeatUrl: `${hook.url}/alive`, metrics: port } },
    });
    expect(await runCli(['check'], office)).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('CRITICAL - No Doer is alive'),
    });
    await office.doer();
    await office.add({ name: 'close', job: { command: 'exit 1' } });
    const { id } = await office.run('close');
    expect(await runCli(['check'], office)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('WARNING - 1 alarm is open.'),
    });
    expect(await (await fetch(`http://127.0.0.1:${port}/metrics`)).text()).toContain(
      '\nbelfry_open_alarms 1\n',
    );
    expect((await runCli(['ack', String(id)], office)).stdout).toBe('Acknowledged 1 alarm.\n');
    expect((await runCli(['alarms'], office)).stdout).toMatch(/acknowledged .* close failed/);
    expect((await runCli(['log', '--trouble'], office)).stdout).toContain('!! error > close > Standby');
    expect((await runCli(['check'], office)).status).toBe(0);
    const nowhere = `postgres://owner@127.0.0.1:${await freePort()}/none`;
    expect(await runCli(['check'], { url: nowhere })).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('UNKNOWN'),
    });
    expect(hook.calls[0].path).toBe('/alive');
  });
});
