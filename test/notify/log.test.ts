import { writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { expect, test } from 'vitest';
import { describeEachDatabase, describeShared } from '../support/each-database.ts';
import { until } from '../support/until.ts';
import { createDesk } from './desk.ts';
import { createOffice } from './office.ts';

const eventsOf = async (office, filter) =>
  (await office.belfry.log.list(filter)).rows.reverse().map(({ event }) => event);

describeEachDatabase('the log', (kind) => {
  test("tells a task's edits and each step of its runs, and can be paged and filtered", async () => {
    const office = await createOffice(kind);
    const { belfry } = office;
    await office.doer();
    await office.add({ name: 'other', job: { wait: '0s' } });
    await office.add({
      name: 'close',
      schedule: { daily: { at: '07:30' }, start: '2099-01-01' },
      job: { wait: '0s' },
    });
    await office.run('close');
    await office.run('other');
    const [done] = (await belfry.log.list({ task: 'close' })).rows;
    expect(done.text).toMatch(
      new RegExp(
        `^!! done > close > [^;>]*07:30[^;>]*; runs on holidays; no end > active > ${hostname()} > Do nothing$`,
      ),
    );

    await office.edit('close', { job: { command: 'exit 1' }, attempts: { max: 2 } });
    await office.run('close');
    await belfry.tasks.suspend({ names: ['close'] });
    await office.db.query("select belfry.delete_task('close')");
    const all =
      'created requested started done edited requested started retrying started error suspended deleted'.split(
        ' ',
      );
    expect(await eventsOf(office, { task: 'close' })).toEqual(all);
    expect(await eventsOf(office, { troubleOnly: true })).toEqual(['retrying', 'error']);
    expect(await eventsOf(office, { task: 'close', until: done.at })).not.toContain('done');
    expect(await eventsOf(office, { task: 'close', since: done.at })).not.toContain('created');

    const paged = [];
    let after: unknown;
    do {
      const page = await belfry.log.list({ task: 'close', limit: 1, after });
      paged.unshift(...page.rows.map(({ event }) => event));
      after = page.next;
    } while (after);
    expect(paged).toEqual(all);
  });
});

describeShared('log agents', () => {
  test('two databases share a file, with the database log off and the audit trail on', async () => {
    const offices = [await createOffice(), await createOffice()];
    const file = `${offices[0].folder}/shared.jsonl`;
    for (const office of offices) {
      await office.belfry.settings.save({ log: { database: false, agents: { file } } });
      await office.doer();
      await office.add({ name: 'close', job: { wait: '0s' } });
      await office.run('close');
    }
    const entries = () =>
      offices[0]
        .lines('shared.jsonl')
        .map((line) => JSON.parse(line))
        .filter(({ task }) => task === 'close');
    await until(() => entries().length >= 8);
    for (const office of offices) {
      const own = entries().filter(({ database }) => database === office.db.label);
      expect(own.map(({ event }) => event)).toEqual(['created', 'requested', 'started', 'done']);
      expect(await eventsOf(office, {})).toEqual([]);
      expect(await office.db.query("select from belfry.audit where action = 'task.create'")).toHaveLength(1);
    }
  });

  test('a module that crashes harms nothing, alerts, and gets its entries once it is mended', async () => {
    const office = await createOffice();
    const module = `${office.folder}/agent.mjs`;
    writeFileSync(module, 'export default () => process.exit(7);');
    await office.belfry.settings.save({ log: { agents: [{ module }] } });
    await office.doer();
    await office.add({ name: 'close', job: { wait: '0s' } });
    const alert = await until(async () => (await office.alarms())[0]);
    expect(alert).toMatchObject({ kind: 'log-agent', message: 'Its process ended with status 7.' });
    expect(await office.run('close')).toMatchObject({ status: 'done' });

    writeFileSync(
      module,
      `import { appendFileSync } from 'node:fs';
       export default (entries) => entries.forEach((entry) => entry.task === 'close' && appendFileSync('${office.folder}/got', entry.event + '\\n'));`,
    );
    await until(
      async () => (await office.alarms())[0].state === 'resolved' && office.lines('got').length === 4,
    );
    expect(office.lines('got')).toEqual(['created', 'requested', 'started', 'done']);
    await expect(office.belfry.settings.save({ log: { agents: { file: 'here.jsonl' } } })).rejects.toThrow(
      'not a full path',
    );
  });
});

describeShared('a result that waited out a long outage', () => {
  test('is found in the log at its own time', async () => {
    const desk = await createDesk('shared', { at: '2030-01-10T12:00Z' });
    for (const name of ['late', 'other']) await desk.add({ name });
    const [{ id }] = await desk.sql("select request_run('late') as id");
    await desk.pass(5 * 3_600_000);
    await desk.finish('other', 'done');
    await desk.sql(
      "select end_runs(array[ending($1, 'done', null, null, ended_at => '2030-01-10T12:01Z')])",
      [id],
    );
    const period = { since: '2030-01-10T12:00:30Z', until: '2030-01-10T12:05:00Z' };
    expect(await eventsOf(desk, period)).toEqual(['done']);
  });
});
