import { beforeAll, expect, test } from 'vitest';
import type { Operations } from '../../src-main/operations/table.ts';
import { createTeam, type Team, unique } from '../security/stage.ts';
import { describeShared } from '../support/each-database.ts';

const job = { wait: '0s' };
const conflict = { kind: 'conflict' };
const fileOf = (content) => ({ name: 'tasks.json', bytes: Buffer.from(JSON.stringify(content)) });

describeShared('what one person opened, and another changed meanwhile', () => {
  let team: Team;
  let ann: Operations;
  let bob: Operations;
  beforeAll(async () => {
    team = await createTeam();
    [ann, bob] = [(await team.user('Admin')).belfry, (await team.user('Admin')).belfry];
  });

  test('a later task of the same name is not saved over, reverted, suspended or deleted', async () => {
    const base = await ann.tasks.save({ task: { name: 'rec', job } });
    const { ids } = await ann.tasks.delete({ names: ['rec'], dryRun: true });
    await bob.tasks.delete({ names: ['rec'] });
    const theirs = await bob.tasks.save({ task: { name: 'rec', job, description: 'theirs' } });
    for (const attempt of [
      () => ann.tasks.save({ task: { name: 'rec', job, description: 'mine' }, base }),
      () => ann.tasks.revert({ name: 'rec', revision: 1, base }),
      () => ann.tasks.suspend({ ids }),
      () => ann.tasks.delete({ ids }),
    ])
      await expect(attempt()).rejects.toMatchObject(conflict);
    expect(await ann.tasks.get({ name: 'rec' })).toEqual(theirs);
  });

  test('a renamed task is still the one that was opened', async () => {
    const base = await ann.tasks.save({ task: { name: 'before', job } });
    await bob.tasks.rename({ name: 'before', to: 'after' });
    await expect(ann.tasks.save({ task: { name: 'before', job }, base })).rejects.toThrow('changed by admin');
    expect((await ann.tasks.list({ ids: [base.id] })).rows).toMatchObject([{ name: 'after', revision: 2 }]);
  });

  test('a setting is replaced only as it was read, and other settings are no obstacle', async () => {
    const base = await ann.settings.get();
    await bob.settings.save({ alertTo: ['bob@example.com'], base });
    await expect(ann.settings.save({ alertTo: ['ann@example.com'], lease: '20s', base })).rejects.toThrow(
      'The setting "alertTo" was changed after you opened it',
    );
    expect(await ann.settings.save({ outputLimitMb: 2, base })).toEqual({
      ...base,
      alertTo: ['bob@example.com'],
      outputLimitMb: 2,
    });
  });

  test('a file saves what its preview showed, or nothing', async () => {
    const content = {
      tasks: [{ name: 'filed', job }],
      holidaySets: [{ name: 'Filed', weekend: ['sun'] }],
      settings: { lease: '30s' },
    };
    const preview = async () => (await ann.files.apply({ file: fileOf(content), dryRun: true })).fingerprint;
    for (const meanwhile of [
      () => bob.tasks.save({ task: { name: 'filed', job, description: 'theirs' } }),
      () => team.edit('filed', { description: 'theirs again' }),
      () => bob.holidays.save({ definition: { name: 'Filed' } }),
      () => bob.settings.save({ lease: '40s' }),
    ]) {
      const previewed = await preview();
      await meanwhile();
      await expect(ann.files.apply({ file: fileOf(content), previewed })).rejects.toMatchObject(conflict);
    }
    expect((await ann.tasks.get({ name: 'filed' })).definition.description).toBe('theirs again');
    const previewed = await preview();
    await bob.tasks.save({ task: { name: 'unrelated', job } });
    await ann.files.apply({ file: fileOf(content), previewed });
    expect(await ann.tasks.get({ name: 'filed' })).toMatchObject({ revision: 3 });
  });

  test('an imported task gets the name that its preview showed, or is not saved', async () => {
    const files = [{ name: 'crontab', bytes: Buffer.from('0 0 1 1 * /srv/sweep\n') }];
    const { changes, fingerprint } = await ann.files.importCrontab({ files, dryRun: true });
    await bob.tasks.save({ task: { name: changes[0].title, job } });
    await expect(ann.files.importCrontab({ files, previewed: fingerprint })).rejects.toMatchObject(conflict);
    const previewed = (await ann.files.importCrontab({ files, dryRun: true })).fingerprint;
    expect((await ann.files.importCrontab({ files, previewed })).changes).toMatchObject([
      { change: 'create' },
    ]);
  });

  test('a later holiday set of the same name is not saved over', async () => {
    await ann.holidays.save({ definition: { name: 'Bank' } });
    const { version } = await ann.holidays.get({ set: 'Bank' });
    await bob.holidays.delete({ set: 'Bank' });
    await bob.holidays.save({ definition: { name: 'Bank', days: ['2090-01-02'] } });
    await expect(
      ann.holidays.save({ definition: { name: 'Bank', weekend: ['sun'] }, expectedVersion: version }),
    ).rejects.toMatchObject(conflict);
  });

  test('a right that was taken away, a removed user and a new secret stay as they are', async () => {
    const base = await ann.roles.add({ name: 'Night', rights: ['view', 'kill'] });
    await bob.roles.change({ name: 'Night', rights: ['view'], base });
    await expect(
      ann.roles.change({ name: 'Night', rights: ['view', 'kill', 'run'], base }),
    ).rejects.toMatchObject(conflict);

    const { login } = await team.user('Operator');
    await bob.users.remove({ login });
    await expect(ann.users.change({ login, add: [{ role: 'Night' }] })).rejects.toThrow('no user named');

    await team.belfry.keys.generate();
    await bob.secrets.set({ name: 'bank', value: 'theirs', isNew: true });
    await expect(ann.secrets.set({ name: 'bank', value: 'mine', isNew: true })).rejects.toMatchObject(
      conflict,
    );
  });

  test('of several Doers with one name, only the chosen one stops', async () => {
    const name = unique('doer');
    const [first] = [await team.doer({ name }), await team.doer({ name }), await team.doer({ name })];
    const alive = async () => (await ann.doers.list()).filter(({ status }) => status === 'alive');
    const [{ id }] = await alive();
    await expect(ann.doers.drain({ name, force: true })).rejects.toThrow(`Choose one by its id: ${id} (`);
    expect(await ann.doers.drain({ id, force: true })).toEqual({ doers: 1 });
    await first.stopped;
    expect(await alive()).toHaveLength(2);
    expect(await ann.doers.drain({ name, all: true })).toEqual({ doers: 2 });
  });
});
