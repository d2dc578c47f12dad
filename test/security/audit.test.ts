import { parse } from 'csv-parse/sync';
import { beforeAll, expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { describeEachDatabase, describeShared } from '../support/each-database.ts';
import { createFirm, type Firm } from '../support/firm.ts';
import { createTeam } from './stage.ts';

const NAME = '=SUM(1,2)';

describeEachDatabase('the audit trail', (kind) => {
  let firm: Firm;
  const actionsIn = async (filter) => (await firm.belfry.audit.list(filter)).rows.map(({ action }) => action);

  beforeAll(async () => {
    firm = await createFirm(kind);
    await firm.add({ name: 'first-name', group: 'Finance', job: { wait: '0s' } });
    await firm.edit('first-name', { name: NAME, job: { wait: '1s' } });
    await firm.belfry.tasks.suspend({ names: [NAME] });
    await firm.belfry.tasks.delete({ names: [NAME] });
  });

  test('follows a task through a rename and past its deletion, with before and after', async () => {
    expect(await actionsIn({ subject: 'first-name' })).toEqual([
      'task.delete',
      'task.suspend',
      'task.edit',
      'task.create',
    ]);
    expect((await firm.belfry.audit.list({ action: 'task.edit' })).rows).toMatchObject([
      { group: 'Finance', subject: NAME, before: { job: { wait: '0s' } }, after: { job: { wait: '1s' } } },
    ]);
    expect(await actionsIn({ subject: 'settings' })).toEqual(['settings.edit']);
    expect(await actionsIn({ action: 'nothing' })).toEqual([]);
    expect(await actionsIn({ until: '2001-01-01 00:00:00' })).toEqual([]);
  });

  test("says that a secret's value was replaced", async () => {
    await firm.belfry.keys.generate();
    for (const value of ['first value', 'second value'])
      await firm.belfry.secrets.set({ name: 'word', value });
    const [{ before, after }] = (await firm.belfry.audit.list({ subject: 'word' })).rows;
    expect([before, after]).toEqual([{ group: null }, { group: null, value: 'replaced' }]);
  });

  test.each(['delete from belfry.audit', "update belfry.audit set login = 'x'", 'truncate belfry.audit'])(
    'refuses the owner: %s',
    (statement) => expect(firm.db.query(statement)).rejects.toThrow('append-only'),
  );

  test('pages through records of one instant with none lost or repeated', async () => {
    await firm.db.query(
      `insert into belfry.audit (at, action, subject) select '2020-01-01', 'old.' || n % 3, n from generate_series(1, 25) n`,
    );
    const subjects = [];
    let after;
    do {
      const page = await firm.belfry.audit.list({ action: 'old', limit: 7, after });
      subjects.push(...page.rows.map(({ subject }) => Number(subject)));
      after = page.next;
    } while (after);
    expect(subjects).toEqual(Array.from({ length: 25 }, (_, index) => 25 - index));
  });

  test('exports as CSV, in which a name stays text, and as JSON', async () => {
    const args = ['audit', '--task', NAME, '--action', 'task.edit'];
    const [row] = parse((await runCli([...args, '--csv'], firm)).stdout, { bom: true, columns: true });
    expect([row.subject, JSON.parse(row.after).job]).toEqual([`'${NAME}`, { wait: '1s' }]);
    const { text } = await firm.belfry.audit.file({ format: 'json', subject: NAME, action: 'task.edit' });
    expect(JSON.parse((await runCli([...args, '--json'], firm)).stdout)).toEqual(JSON.parse(text));
  });
});

describeShared('the audit trail of a team', () => {
  test("shows a group's Auditor that group, including a task that left it, and nobody can sign as another", async () => {
    const team = await createTeam();
    const [auditor, manager] = [await team.user('Auditor', 'Finance'), await team.user('Manager')];
    await team.add({ name: 'wanderer', group: 'Finance', job: { wait: '0s' } });
    await manager.db.transaction((transaction) =>
      transaction.script(`set local belfry.os_user = 'someone'; select belfry.request_run('wanderer')`),
    );
    await team.edit('wanderer', { group: 'Facilities' });
    await team.request('wanderer');
    expect((await auditor.belfry.audit.list()).rows).toMatchObject([
      { action: 'task.move', after: null },
      { action: 'run.request', login: manager.login },
      { action: 'task.create', login: 'owner' },
    ]);
    const moves = await team.belfry.audit.list({ subject: 'wanderer', action: 'task.move' });
    expect(moves.rows).toMatchObject([{ group: 'Finance', after: { group: 'Facilities' } }]);
  });
});
