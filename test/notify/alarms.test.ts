import { rmSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { describeEachDatabase, describeShared } from '../support/each-database.ts';
import { until } from '../support/until.ts';
import { ADMIN, createOffice } from './office.ts';

const NOTHING = { wait: '0s' };

describeEachDatabase('a streak of failures', (kind) => {
  test('gives one alarm with its output, reminders with a count, and one recovery', async () => {
    const office = await createOffice(kind);
    await office.doer({ name: 'north' });
    const command = 'seq 1 30; echo "Ledger is locked" >&2; test -e mended';
    await office.add({ name: 'close', group: 'Finance', job: { command, cwd: office.folder } });
    const runClose = () => office.run('close', { date: '2030-03-31', yes: true });
    const first = await runClose();
    const { text } = await office.mail('close', 1);
    for (const part of [
      'Finance',
      '2030-03-31',
      'north',
      first.message,
      '| Ledger is locked',
      `belfry rerun ${first.id}`,
    ])
      expect(text).toContain(part);
    expect(text).not.toMatch(/\| 5$/m);

    await runClose();
    await runClose();
    await office.quiet();
    await office.age('close', '1 hour');
    await office.mail('close', 2);
    const { id } = await runClose();
    expect(await office.belfry.status.pulse()).toMatchObject({ openAlarms: 1 });
    await office.belfry.alarms.acknowledge({ run: id, note: 'Looking' });
    expect(await office.belfry.status.pulse()).toMatchObject({ openAlarms: 0 });
    await runClose();
    expect(await office.belfry.health.check()).toMatchObject({ status: 'warning', openAlarms: 1 });
    await runClose();
    await office.age('close', '2 hours');
    await office.quiet();

    office.open('mended');
    await runClose();
    await runClose();
    await office.quiet();
    expect(office.subjects('close')).toEqual([
      'Alarm: close failed',
      'Reminder: close failed (3 times)',
      'Recovered: close is working again',
    ]);
    expect(await office.alarms({ run: first.id })).toMatchObject([
      { count: 6, state: 'resolved', note: 'Looking', delivery: 'sent' },
    ]);
    expect(office.problems).toEqual([]);
  });
});

describeShared('alarms', () => {
  let office: Awaited<ReturnType<typeof createOffice>>;
  beforeAll(async () => {
    office = await createOffice();
    await office.doer();
  });
  const kindsOf = async (task) => (await office.alarms({ task })).map(({ kind }) => kind);

  test.concurrent('a time limit alarms, and a kill by a person does not', async () => {
    await office.add({ name: 'slow', job: { wait: '1h' }, killAfter: '200ms' });
    await office.add({ name: 'stopped', job: { wait: '1h' } });
    const id = await office.request('stopped');
    await office.started(id);
    await office.belfry.runs.kill({ id });
    await office.ended(id);
    await office.run('slow');
    expect((await office.mail('slow', 1)).subject).toBe('[Belfry] Alarm: slow was killed');
    expect(await kindsOf('stopped')).toEqual([]);
  });

  test.concurrent('an overdue run alarms once, and its end is told', async () => {
    await office.add({ name: 'late', job: office.gated('late'), expect: '100ms' });
    const id = await office.request('late');
    await office.mail('late', 1);
    office.open('late');
    await office.ended(id);
    await office.mail('late', 2);
    expect(office.subjects('late')).toEqual([
      'Alarm: late is taking longer than expected',
      'Recovered: late has finished',
    ]);
    expect(await office.alarms({ task: 'late' })).toMatchObject([{ count: 1 }]);
  });

  test.concurrent('only the last attempt alarms', async () => {
    await office.add({ name: 'tried', job: { command: 'test "$BELFRY_ATTEMPT" = 2' }, attempts: { max: 2 } });
    expect(await office.run('tried')).toMatchObject({ status: 'done' });
    expect(await kindsOf('tried')).toEqual([]);
  });

  test.concurrent('skips for overlap are one alarm, which the end of the earlier run does not resolve', async () => {
    await office.add({ name: 'crowded', schedule: { every: '300ms' }, job: office.gated('crowded') });
    await until(async () => (await office.alarmOf('crowded', 'skipped')).count >= 3);
    await office.belfry.tasks.suspend({ names: ['crowded'] });
    office.open('crowded');
    await office.runsWhen('crowded', (runs) => runs[0].status === 'done');
    expect(await office.alarms({ task: 'crowded' })).toMatchObject([{ kind: 'skipped', state: 'open' }]);
  });

  test.concurrent('a run that waits past its next time, and one that expires, say what they waited for', async () => {
    await office.add({ name: 'holder', lock: 'ledger', job: office.gated('holder') });
    await office.started(await office.request('holder'));
    await office.add({ name: 'behind', lock: 'ledger', schedule: { every: '1s' }, job: NOTHING });
    await office.add({ name: 'hasty', lock: 'ledger', startWithin: '200ms', job: NOTHING });
    await office.run('hasty');
    expect((await office.alarmOf('behind', 'waiting')).message).toContain('the lock "ledger"');
    expect(await kindsOf('hasty')).toEqual(['expired']);
    office.open('holder');
    await until(async () => (await office.alarmOf('behind', 'waiting')).state === 'resolved');
    await office.belfry.tasks.suspend({ names: ['behind'] });
  });

  test.concurrent('a deadline alarms for what is running or never started, and not for what was done or not due', async () => {
    const deadline = new Date(Date.now() + 6 * 3_600_000).toISOString().slice(11, 16);
    const schedule = {
      daily: { at: new Date(Date.now() - 3_600_000).toISOString().slice(11, 16) },
      timezone: 'UTC',
    };
    await office.add({ name: 'prompt', schedule, missed: 'run-latest', deadline, job: NOTHING });
    await office.add({ name: 'feed', schedule, missed: 'run-latest', deadline, job: office.gated('feed') });
    await office.add({ name: 'report', after: 'feed', deadline, job: NOTHING });
    await office.add({
      name: 'not-today',
      schedule: { once: '2099-01-01 00:00:00' },
      deadline,
      job: NOTHING,
    });
    for (const name of ['prompt', 'feed']) await office.backdate(name, '2 hours');
    await office.runsWhen('prompt', ([run]) => run?.status === 'done');
    await office.runsWhen('feed', ([run]) => run?.startedAt);
    const watched = await until(async () => {
      const rows = await office.db.query(
        `select to_char(belfry.local_time(due_at, t.timezone), 'HH24:MI') as due
         from belfry.deadline_watch join belfry.tasks t on t.id = task_id`,
      );
      return rows.every(({ due }) => due) && rows;
    });
    expect(watched).toEqual(Array(4).fill({ due: deadline }));
    await office.db.query('update belfry.deadline_watch set due_at = clock_timestamp()');
    expect((await office.alarmOf('feed', 'deadline')).message).toMatch(/is still running/);
    expect((await office.alarmOf('report', 'deadline')).message).toContain(
      'It has not started. Waiting for "feed"',
    );
    await office.mail('report', 1);
    office.open('feed');
    expect((await office.mail('report', 2)).subject).toContain('report is done, after its deadline');
    expect([...(await kindsOf('prompt')), ...(await kindsOf('not-today'))]).toEqual([]);
  });

  test.concurrent('a task that was active alarms after a day of suspension; one that arrived suspended does not', async () => {
    const schedule = { once: '2099-01-01 00:00:00' };
    await office.add({ name: 'forgotten', schedule, job: NOTHING });
    await office.add({ name: 'imported', schedule, job: NOTHING, suspended: true });
    await office.belfry.tasks.suspend({ names: ['forgotten'], reason: 'Ledger upgrade' });
    await office.db.query(
      `with moved as (update belfry.tasks set suspended_at = suspended_at - interval '25 hours' where name in ('forgotten', 'imported') returning *)
       update belfry.suspension_watch w set suspended_at = m.suspended_at from moved m where m.id = w.task_id`,
    );
    expect((await office.mail('forgotten', 1)).text).toContain('Ledger upgrade');
    await office.belfry.tasks.activate({ names: ['forgotten'] });
    expect((await office.mail('forgotten', 2)).subject).toContain('forgotten is active again');
    expect(await kindsOf('imported')).toEqual([]);
  });

  test.concurrent('a definition that cannot be used alarms, and the log can still tell of it', async () => {
    const definition = {
      name: 'garbled',
      job: { teleport: 1 },
      schedule: { every: 'often', timezone: 'UTC' },
    };
    await office.db.query('select belfry.apply_changes($1)', [
      JSON.stringify({ tasks: [{ definition, timezone: 'UTC', nextAt: 1 }] }),
    ]);
    expect((await office.mailbox.nth(ADMIN, 1)).subject).toContain('garbled cannot run');
    expect((await office.belfry.log.list({ task: 'garbled' })).rows[0].event).toBe('unusable');
  });

  test.concurrent("last night's acknowledgement does not silence tonight's failure", async () => {
    await office.add({ name: 'nightly', job: { command: 'exit 1' } });
    await office.belfry.alarms.acknowledge({ run: (await office.run('nightly')).id });
    await office.mail('nightly', 1);
    await office.run('nightly');
    await office.age('nightly', '20 hours');
    await office.run('nightly');
    expect((await office.mail('nightly', 2)).subject).toBe('[Belfry] Alarm: nightly failed');
  });

  test.concurrent('a task that fails every other time settles into one alarm', async () => {
    await office.add({ name: 'flaky', job: office.failing('flaky') });
    for (let round = 0; round < 6; round++) {
      rmSync(`${office.folder}/flaky`, { force: true });
      await office.run('flaky');
      office.open('flaky');
      await office.run('flaky');
    }
    const states = async () =>
      (await office.alarms({ task: 'flaky' })).map(({ state, count }) => `${state} ${count}`);
    expect(await states()).toEqual(['resolved 1', 'resolved 1', 'resolved 1', 'open 3']);
    await office.age('flaky', '1 hour');
    await until(async () => (await states())[3] === 'resolved 3');
  });

  test.concurrent('marking a run done resolves its alarm, and so does deleting its task', async () => {
    for (const name of ['marked', 'gone']) await office.add({ name, job: { command: 'exit 1' } });
    const [{ id }] = [await office.run('marked'), await office.run('gone')];
    await office.belfry.runs.markDone({ id, reason: 'Posted by hand' });
    await office.db.query("select belfry.delete_task('gone')");
    for (const task of ['marked', 'gone'])
      await until(async () => (await office.alarms({ task }))[0].state === 'resolved');
    expect((await office.alarms({ task: 'marked' }))[0].resolution).toContain('Posted by hand');
  });

  test("someone's open acknowledgement holds up neither runs nor other tasks' alarms", async () => {
    for (const name of ['held', 'free']) await office.add({ name, job: { command: 'exit 1' } });
    const { id } = await office.run('held');
    await office.db.transaction(async (transaction) => {
      await transaction.query('select belfry.acknowledge_alarms(null, $1, null)', [id]);
      await office.run('held');
      await office.run('free');
      await office.mail('free', 1);
    });
    await until(async () => (await office.alarmOf('held', 'error')).count === 2);
    expect(office.problems.filter((problem) => problem.startsWith('Notices'))).toEqual([]);
  });

  test('a login sees and acknowledges only the alarms of its groups', async () => {
    for (const group of ['Sales', 'Payroll'])
      await office.add({ name: group, group, job: { command: 'exit 1' } });
    const [own, other] = [await office.run('Sales'), await office.run('Payroll')];
    const { login, db } = await office.createLogin();
    await office.belfry.users.add({ login, roles: [{ role: 'Operator', group: 'Sales' }] });
    const seen = await db.query(
      "select item ->> 'task' as task from belfry.list_alarms('{\"limit\": 99}') item",
    );
    expect(seen).toEqual([{ task: 'Sales' }]);
    const [{ log }] = await db.query('select belfry.list_log(\'{"limit": 999, "system": true}\') as log');
    expect(new Set(log.entries.map((entry) => entry.group_name))).toEqual(new Set(['Sales']));
    const [{ id: hidden }] = await office.alarms({ run: other.id });
    await expect(db.query('select belfry.acknowledge_alarms($1, null, null)', [[hidden]])).rejects.toThrow(
      'There is no alarm',
    );
    await db.query('select belfry.acknowledge_alarms(null, null, null)');
    expect(
      [...(await office.alarms({ run: own.id })), ...(await office.alarms({ run: other.id }))].map(
        ({ state }) => state,
      ),
    ).toEqual(['acknowledged', 'open']);
  });
});
