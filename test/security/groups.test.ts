import { beforeAll, expect, test } from 'vitest';
import { call, json } from '../../src-main/store/call.ts';
import { describeShared } from '../support/each-database.ts';
import { until } from '../support/until.ts';
import { createTeam, type Team } from './stage.ts';

describeShared('a login for one group', () => {
  let team: Team;
  let finance;
  const statusOf = async (name) => (await team.belfry.tasks.get({ name })).status;

  beforeAll(async () => {
    team = await createTeam();
    finance = await team.user('Manager', 'Finance');
    const doer = await team.doer();
    for (const [name, group] of [
      ['ledger', 'Finance'],
      ['hidden-doors', 'Facilities'],
      ['hidden-loose', undefined],
    ]) {
      await team.add({
        name,
        group,
        schedule: { cron: '0 0 1 1 *' },
        job: { command: 'printf "%s-%s\\n" printed words; echo; echo last; exit 1' },
      });
      await team.ended(await team.request(name));
    }
    await until(
      async () =>
        (await team.belfry.alarms.list({ state: 'open' })).rows.filter(({ task }) => task).length === 3,
    );
    await doer.stop();
  });

  test('sees only that group in lists, counts, charts and the log', async () => {
    const { belfry } = finance;
    const lists = await Promise.all([
      belfry.tasks.list({ system: true }),
      belfry.runs.list({ system: true }),
      belfry.log.list({ system: true }),
      belfry.alarms.list(),
      belfry.files.export(),
    ]);
    for (const list of lists) expect(JSON.stringify(list)).toContain('ledger');
    expect(JSON.stringify(lists)).not.toMatch(/hidden|Facilities|"Belfry"/);
    expect(await belfry.tasks.groups()).toMatchObject([{ name: 'Finance', active: 1 }]);
    const hours = await belfry.runs.perHour({
      since: '2000-01-01 00:00:00',
      until: '2100-01-01 00:00:00',
      system: true,
    });
    expect(hours).toMatchObject([{ status: 'error', count: 1 }]);
    expect(await belfry.status.pulse()).toMatchObject({ openAlarms: 1 });
    expect(await belfry.health.check()).toMatchObject({ openAlarms: 1, tasks: { active: 1 } });
  });

  test('finds runs by status and group only where it may, each once', async () => {
    const tasksOf = async (filter) => (await finance.belfry.runs.list(filter)).rows.map(({ task }) => task);
    for (const status of [undefined, ['error', 'lost', 'error'], ['done', 'error']]) {
      expect(await tasksOf({ status })).toEqual(['ledger']);
      expect(await tasksOf({ status, group: 'Finance' })).toEqual(['ledger']);
      expect(await tasksOf({ status, group: 'Facilities' })).toEqual([]);
      expect(await tasksOf({ status, group: '' })).toEqual([]);
    }
    expect(await tasksOf({ status: 'lost' })).toEqual([]);
    expect(await tasksOf({ status: 'lost', task: 'ledger' })).toEqual([]);
  });

  test('reads schedules by the page, with alike ones together, and only its own', async () => {
    const pages = [];
    for (let after = 0; after !== null; after = pages.at(-1).next)
      pages.push(await call(team.db, 'list_schedules', { filter: json({ after, limit: 2 }) }));
    expect(pages.map(({ alike }) => alike.map(({ names }) => names.sort()))).toEqual([
      [['hidden-doors', 'ledger']],
      [['hidden-loose']],
    ]);
    expect(await call(finance.db, 'list_schedules', { filter: json({ limit: 2 }) })).toMatchObject({
      alike: [{ names: ['ledger'], groups: ['Finance'] }],
      next: null,
    });
  });

  test('reads only the schedules that are due before an instant', async () => {
    const dueBefore = async (ms) =>
      (await call(finance.db, 'list_schedules', { filter: json({ dueBefore: new Date(ms), limit: 9 }) }))
        .alike;
    expect(await dueBefore(Date.now() + 367 * 86_400_000)).toMatchObject([{ names: ['ledger'] }]);
    expect(await dueBefore(Date.UTC(2020, 0))).toEqual([]);
  });

  test("gets the same answer for another group's task as for none", async () => {
    const answer = (name) =>
      call(finance.db, 'request_run', { task_name: name }).catch(({ kind, message }) => [
        kind,
        message.replace(name, ''),
      ]);
    expect(await answer('hidden-doors')).toEqual(await answer('never-was'));
  });

  test('acts in bulk on that group alone', async () => {
    const { belfry } = finance;
    await expect(belfry.tasks.suspend({ group: 'Facilities' })).rejects.toMatchObject({ kind: 'not-found' });
    await expect(
      call(finance.db, 'suspend_tasks', { names: ['ledger', 'hidden-doors'] }),
    ).rejects.toMatchObject({
      kind: 'not-found',
    });
    expect(await statusOf('ledger')).toBe('active');
    expect((await belfry.alarms.acknowledge({ all: true })).acknowledged).toHaveLength(1);

    const file = {
      name: 'tasks.yaml',
      bytes: Buffer.from('tasks: [{ name: ledger-two, group: Finance, job: { wait: 0s } }]'),
    };
    const { changes } = await belfry.files.apply({ file, prune: true, dryRun: true });
    expect(changes.filter(({ change }) => change === 'delete').map(({ title }) => title)).toEqual(['ledger']);
  });

  test("cannot take over another group's task, or put one there", async () => {
    const save = (task) => finance.belfry.tasks.save({ task: { job: { wait: '0s' }, ...task } });
    await expect(save({ name: 'hidden-doors', group: 'Finance' })).rejects.toMatchObject({
      kind: 'conflict',
    });
    await expect(save({ name: 'planted', group: 'Facilities' })).rejects.toMatchObject({ kind: 'forbidden' });
    await expect(save({ name: 'planted' })).rejects.toThrow('for tasks without a group');
    const { id, definition } = await team.belfry.tasks.get({ name: 'hidden-doors' });
    const moved = {
      id,
      expectedRevision: 1,
      definition: { ...definition, group: 'Finance' },
      timezone: 'UTC',
    };
    await expect(
      call(finance.db, 'apply_changes', { changes: json({ tasks: [moved] }) }),
    ).rejects.toMatchObject({
      kind: 'forbidden',
    });
  });

  test('without view-output, gets no output from a run, an alarm or the log', async () => {
    await team.belfry.roles.add({ name: 'Watcher', rights: ['view'] });
    const { belfry } = await team.user('Watcher');
    const seen = JSON.stringify(
      await Promise.all([belfry.runs.list(), belfry.alarms.list(), belfry.log.list()]),
    );
    expect(seen).toContain('ledger');
    expect(seen).not.toContain('printed-words');
  });
});

describeShared('the right to write code', () => {
  test('is needed for every job that reaches a Doer’s files, however SQL spells it', async () => {
    const team = await createTeam();
    await team.belfry.roles.add({ name: 'Planner', rights: ['edit'] });
    const { db } = await team.user('Planner');
    const save = (job) =>
      call(db, 'apply_changes', {
        changes: json({ tasks: [{ definition: { name: 'x', job }, timezone: 'UTC' }] }),
        dry_run: true,
      });
    const mail = (attachments) => ({ email: { to: 'a@example.com', subject: 's', attachments } });
    for (const job of [
      { command: 'true' },
      { wait: '0s', command: 'true' },
      { composite: [{ wait: '0s' }, { command: 'true' }] },
      { retry: [{ composite: [{ command: 'true' }] }] },
      { http: { url: 'https://example.com', bodyModule: { file: 'a.js' } } },
      { aKindToCome: {} },
      ...['report.txt', ['report.txt'], { path: 'report.txt' }, [{ text: 'a', name: 'a' }, 'report.txt']].map(
        mail,
      ),
    ]) {
      await expect(save(job), JSON.stringify(job)).rejects.toThrow('"edit-code"');
    }
    for (const job of [
      { http: { url: 'https://example.com' } },
      mail([{ text: 'a', name: 'a' }]),
      mail(undefined),
    ])
      await save(job);
  });
});

describeShared('the SQL interface', () => {
  test("obeys the caller's transaction, and a real Doer starts what is committed", async () => {
    const team = await createTeam();
    const { db, login } = await team.user('Manager', 'Finance');
    await team.add({ name: 'close', group: 'Finance', job: { command: 'echo "$BELFRY_BUSINESS_DATE"' } });
    await team.doer();
    const audited = async () => (await team.belfry.audit.list({ login })).rows.map(({ action }) => action);

    const undone = db.transaction(async (transaction) => {
      await transaction.script(`insert into belfry.run_requests (task_name) values ('close');
        select belfry.set_task_status('close', 'suspended'); select belfry.delete_task('close')`);
      throw new Error('Undone.');
    });
    await expect(undone).rejects.toThrow('Undone.');
    expect(await team.belfry.tasks.get({ name: 'close' })).toMatchObject({ status: 'inactive' });
    expect([await team.runs('close'), await audited()]).toEqual([[], []]);

    await db.query(
      `insert into belfry.run_requests (task_name, business_date) values ('close', '2030-03-01')`,
    );
    const done = `select id, task, status, planned_at, started_at, ended_at from belfry.run_history where status = 'done'`;
    const run = await until(async () => (await db.query(done))[0]);
    expect(await team.output(run.id)).toBe('2030-03-01\n');
    expect(await audited()).toEqual(['run.request']);
  });
});
