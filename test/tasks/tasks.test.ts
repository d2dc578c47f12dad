import { beforeAll, expect, test } from 'vitest';
import { describeEachDatabase } from '../support/each-database.ts';
import { createFirm, type Firm } from '../support/firm.ts';
import { until } from '../support/until.ts';

const job = { wait: '0s' };
const daily = { daily: { at: '07:30' }, timezone: 'UTC' };

describeEachDatabase('tasks', (kind) => {
  let firm: Firm;
  beforeAll(async () => {
    firm = await createFirm(kind);
  });

  test('the status follows the schedule and the suspension', async () => {
    expect(await firm.add({ name: 'standby', job })).toMatchObject({ status: 'inactive', nextAt: null });
    expect(await firm.add({ name: 'past', job, schedule: { once: '2001-01-01 00:00:00' } })).toMatchObject({
      status: 'inactive',
    });
    expect(await firm.add({ name: 'daily', job, schedule: daily })).toMatchObject({
      status: 'active',
      nextAt: expect.stringContaining('T07:30:00.000Z'),
    });
    await firm.belfry.tasks.suspend({ names: ['daily'], reason: 'Audit week' });
    expect(await firm.belfry.tasks.get({ name: 'daily' })).toMatchObject({
      status: 'suspended',
      nextAt: null,
      revision: 1,
      suspension: { reason: 'Audit week' },
    });
    const { activated } = await firm.belfry.tasks.activate({ names: ['daily'] });
    expect(activated).toEqual([{ name: 'daily', nextAt: expect.stringContaining('T07:30') }]);
    expect((await firm.belfry.tasks.get({ name: 'daily' })).status).toBe('active');
  });

  test('a save over a stale revision is refused, and names who changed it', async () => {
    const base = await firm.add({ name: 'contested', job });
    const { savedBy } = await firm.edit('contested', { description: 'first' });
    const stale = firm.belfry.tasks.save({
      task: { name: 'contested', job, description: 'second' },
      base,
    });
    await expect(stale).rejects.toMatchObject({
      kind: 'conflict',
      message: expect.stringContaining(`changed by ${savedBy}`),
    });
    await expect(firm.add({ name: 'contested', job })).rejects.toThrow('already a task named "contested"');
    expect(await firm.edit('contested', {})).toMatchObject({
      revision: 2,
      definition: { description: 'first' },
    });
  });

  test('a revert follows the tasks that it names through their renames', async () => {
    await firm.add({ name: 'source', job });
    await firm.add({ name: 'reverted', after: ['source'], job: { composite: [{ task: 'source' }] } });
    await firm.edit('reverted', { after: undefined, job });
    await firm.belfry.tasks.rename({ name: 'source', to: 'renamed source' });
    await firm.add({ name: 'source', job });
    expect((await firm.belfry.tasks.revert({ name: 'reverted', revision: 1 })).definition).toMatchObject({
      after: ['renamed source'],
      job: { composite: [{ task: 'renamed source' }] },
    });
  });

  test('a composite, its members and their flows change group together, once that is agreed', async () => {
    const { tasks, files } = firm.belfry;
    const composite = { composite: [{ task: 'part' }] };
    const content = {
      tasks: [
        { name: 'part', group: 'Old', job },
        { name: 'whole', group: 'Old', job: composite },
        { name: 'apart', group: 'Old', job, after: 'whole' },
      ],
      flows: [{ name: 'night', group: 'Old', steps: [{ name: 'step', job: composite }] }],
    };
    await files.apply({ file: { name: 'tasks.json', bytes: Buffer.from(JSON.stringify(content)) } });
    const namesIn = async (group) => (await tasks.list({ group })).rows.map(({ name }) => name);
    const together = ['night', 'night/step', 'part', 'whole'];

    const base = await tasks.get({ name: 'part' });
    const save = { task: { ...base.definition, group: 'New' }, base };
    await expect(tasks.save(save)).rejects.toMatchObject({ kind: 'question' });
    await tasks.save({ ...save, yes: true });
    expect(await namesIn('New')).toEqual(together);

    await expect(tasks.move({ names: ['night'], to: 'Old' })).rejects.toMatchObject({ kind: 'question' });
    await tasks.move({ names: ['night'], to: 'Old', yes: true });
    expect(await tasks.move({ group: 'Old', to: 'Last' })).toMatchObject({ tied: [] });
    expect(await namesIn('Last')).toEqual(['apart', ...together]);
    await firm.edit('whole', { group: undefined, job });
    expect(await namesIn('Last')).toContain('part');
  });

  test('a rename keeps state and history, and carries the tasks that name it', async () => {
    const doer = await firm.doer();
    await firm.add({ name: 'old name', job, schedule: daily, suspended: true });
    await firm.add({
      name: 'follower',
      job: { composite: [{ task: 'old name' }] },
      after: ['old name'],
      suspended: true,
    });
    const run = await firm.ended(await firm.request('old name'));
    await doer.stop();
    expect(await firm.belfry.tasks.rename({ name: 'old name', to: 'new name' })).toMatchObject({
      status: 'suspended',
      revision: 2,
    });
    expect(await firm.runs('new name')).toMatchObject([{ id: run.id, task: 'new name', revision: 1 }]);
    expect((await firm.belfry.tasks.get({ name: 'follower' })).definition).toMatchObject({
      after: ['new name'],
      job: { composite: [{ task: 'new name' }] },
    });

    await expect(firm.belfry.tasks.delete({ names: ['new name'] })).rejects.toThrow(
      '"follower" refers to it',
    );
    await firm.belfry.tasks.delete({ names: ['new name', 'follower'] });
    expect(await firm.belfry.runs.get({ id: run.id })).toMatchObject({
      status: 'done',
      definition: { name: 'old name' },
    });
    expect(await firm.runs('new name')).toHaveLength(1);
  });

  test('a cycle is refused by name, and members neither nest nor cross groups', async () => {
    await firm.add({ name: 'a', job });
    await firm.add({ name: 'b', job, after: 'a' });
    await firm.add({ name: 'c', job: { retry: [{ task: 'a' }] }, after: 'b' });
    await expect(firm.edit('a', { after: ['c'] })).rejects.toThrow('a → c → b → a');
    await expect(firm.edit('a', { after: ['nobody'] })).rejects.toMatchObject({
      problems: [{ path: ['after'] }],
    });
    await expect(firm.edit('a', { job: { composite: [job] } })).rejects.toThrow('do not nest');
    await expect(firm.edit('a', { group: 'Elsewhere' })).rejects.toThrow('one group');
    expect((await firm.belfry.tasks.get({ name: 'a' })).revision).toBe(1);
  });

  test('a stored definition that becomes unusable is in error until a valid save', async () => {
    const { id } = await firm.add({ name: 'spoiled', job, schedule: { every: '1s' } });
    await firm.db.query(
      `update belfry.revisions set definition = jsonb_set(definition, '{schedule,every}', '"often"') where task_id = $1`,
      [id],
    );
    const doer = await firm.doer();
    await until(async () => (await firm.belfry.tasks.list({ status: 'error' })).rows.length === 1);
    await expect(firm.request('spoiled')).rejects.toThrow('"often" is not a duration');
    expect((await firm.belfry.tasks.activate({ names: ['spoiled'] })).inError).toHaveLength(1);
    expect((await firm.edit('spoiled', { schedule: { every: '200ms' } })).status).toBe('active');
    await firm.runsWhen('spoiled', (runs) => runs.some((run) => run.status === 'done'));
    await doer.stop();
  });

  test('lists page by key in every order, and search finds any part of a name or group', async () => {
    for (const [index, name] of [
      'Ledger close',
      'ledger open',
      '給与計算バッチ',
      '100%_sure',
      'zeta',
    ].entries()) {
      await firm.add({
        name,
        group: 'Paged',
        job,
        schedule: index % 2 ? undefined : { daily: { at: `0${index}:00` } },
      });
    }
    for (const order of [{}, { sort: 'name', descending: true }, { sort: 'next' }]) {
      const whole = (await firm.belfry.tasks.list({ group: 'Paged', ...order })).rows.map(
        (task) => task.name,
      );
      const paged = [];
      let after: unknown;
      do {
        const page = await firm.belfry.tasks.list({ group: 'Paged', ...order, limit: 2, after });
        paged.push(...page.rows.map((task) => task.name));
        after = page.next;
      } while (after);
      expect(paged).toEqual(whole);
      expect(whole).toHaveLength(5);
    }
    const found = async (search) => (await firm.belfry.tasks.list({ search })).rows.map((task) => task.name);
    expect(await found('EDGER')).toEqual(['Ledger close', 'ledger open']);
    expect(await found('paged op')).toEqual(['ledger open']);
    expect(await found('計算バ')).toEqual(['給与計算バッチ']);
    expect(await found('%_')).toEqual(['100%_sure']);
    expect(await firm.belfry.tasks.groups()).toContainEqual({
      name: 'Paged',
      system: false,
      active: 3,
      following: 0,
      inactive: 2,
      suspended: 0,
      error: 0,
    });
  });
});
