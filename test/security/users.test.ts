import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { call } from '../../src-main/store/call.ts';
import { openSharedDatabase } from '../../src-main/store/connections/shared-database.ts';
import { runCli } from '../support/cli.ts';
import { describeShared } from '../support/each-database.ts';
import { sharedPostgres, startPostgres } from '../support/postgres.ts';
import { clientOn, createTeam, failureOf, type Team, unique } from './stage.ts';

const forbidden = { kind: 'forbidden' };
const urlFor = (team: Team, login: string) => team.url.replace('owner@', `${encodeURIComponent(login)}@`);

async function logIn(team: Team, login: string, password?: string) {
  const db = openSharedDatabase(urlFor(team, login), { password });
  return clientOn(db, team.home)
    .tasks.list()
    .finally(() => db.close());
}

describeShared('users', () => {
  let team: Team;
  let server;

  beforeAll(async () => {
    [team, server] = [await createTeam(), await sharedPostgres()];
    await team.add({ name: 'payroll', group: 'Finance', job: { wait: '0s' } });
  });

  test('taking a role away holds on an open connection, and taking the last opens nothing up', async () => {
    const { login, db, belfry } = await team.user('Operator');
    await db.transaction(async (transaction) => {
      await call(transaction, 'request_run', { task_name: 'payroll' });
      await team.belfry.users.change({ login, remove: [{ role: 'Operator' }] });
      expect(await transaction.query('select * from belfry.run_history')).toEqual([]);
    });
    await expect(belfry.runs.request({ task: 'payroll' })).rejects.toMatchObject({ kind: 'not-found' });
    await team.belfry.users.remove({ login });
    await expect(db.query('select * from belfry.run_history')).rejects.toMatchObject(forbidden);
    await db.close();
    await server.admin(`drop role "${login}"`);
  });

  test('a login is created with a password that logs in, whatever its name, and can be changed and dropped', async () => {
    const login = unique('O\'Hara "Zoë"; --');
    const { users } = team.belfry;
    await users.add({ login, roles: [{ role: 'operator' }], create: true, password: 'ﬁrst\u00a0pässword' });
    await server.admin(`grant needs_password to "${login.replaceAll('"', '""')}"`);
    expect((await logIn(team, login, 'ﬁrst\u00a0pässword')).rows).toHaveLength(1);
    await users.setPassword({ login, password: 'second password' });
    await expect(logIn(team, login, 'ﬁrst\u00a0pässword')).rejects.toMatchObject(forbidden);
    await logIn(team, login, 'second password');
    await expect(call(team.db, 'set_password', { login, verifier: 'plain text' })).rejects.toThrow(
      'verifier',
    );
    await users.remove({ login, dropLogin: true });
    await expect(logIn(team, login, 'second password')).rejects.toMatchObject(forbidden);
  });

  test('a user who is added again can be given a password, unless the login is another', async () => {
    const [login, roles, { users }] = [unique('again'), [{ role: 'Operator' }], team.belfry];
    await users.add({ login, roles, create: true });
    await users.remove({ login });
    await expect(users.add({ login, roles, create: true })).rejects.toThrow('Add it without creating it');
    await users.add({ login, roles });
    await users.setPassword({ login, password: 'back once more' });
    await server.admin(`grant needs_password to "${login}"`);
    await logIn(team, login, 'back once more');

    await users.remove({ login });
    await server.admin(`drop role "${login}"`);
    await server.admin(`create role "${login}" login`);
    await users.add({ login, roles });
    await expect(users.setPassword({ login, password: 'taken over' })).rejects.toThrow('did not create');
  });

  test('anyone changes their own password, and an Admin none of a login that Belfry did not make', async () => {
    const { login, belfry } = await team.user('Operator');
    await expect(team.belfry.users.setPassword({ login, password: 'taken over' })).rejects.toThrow(
      'did not create',
    );
    await expect(team.belfry.users.remove({ login, dropLogin: true })).rejects.toThrow('did not create');
    await belfry.users.setPassword({ password: 'my own password' });
    await server.admin(`grant needs_password to "${login}"`);
    await logIn(team, login, 'my own password');
  });

  test('a login that is dropped and made again inherits nothing, through a new role or a restore', async () => {
    const own = await createTeam();
    const [kept, dropped] = [await own.user('Operator'), await own.user('Admin')];
    const { login } = dropped;
    const { file } = await own.belfry.database.backup({ path: join(own.folder, 'backup') });
    await server.admin(
      `drop owned by "${login}"; drop role "${login}"; create role "${login}" login`,
      new URL(own.url).pathname.slice(1),
    );
    await expect(logIn(own, login)).rejects.toMatchObject(forbidden);

    await own.belfry.users.add({ login, roles: [{ role: 'Auditor' }] });
    expect((await own.belfry.users.list()).find((user) => user.login === login).roles).toEqual([
      { role: 'Auditor', group: null },
    ]);
    await own.belfry.database.restore({ path: file, replace: true });
    await expect(logIn(own, login)).rejects.toMatchObject(forbidden);
    await logIn(own, kept.login);
  });

  test('a copy on another server lets in the logins of the same names, and needs no CREATEROLE', async () => {
    const own = await createTeam();
    const [there, absent] = [await own.user('Operator'), await own.user('Operator')];
    const far = await startPostgres(['fsync = off']);
    await far.admin(`create role "${there.login}" login; alter role owner nocreaterole`);
    const copy = await createTeam({ server: far });
    await own.belfry.database.copy({ to: copy.url, replace: true });
    await logIn(copy, there.login);
    expect((await copy.belfry.users.list()).map(({ login }) => login)).toEqual(['owner', there.login]);
    const create = copy.belfry.users.add({
      login: absent.login,
      roles: [{ role: 'Operator' }],
      create: true,
    });
    await expect(create).rejects.toThrow('CREATEROLE');
    await (await copy.user('Operator')).belfry.tasks.list();
  });

  test('whoever manages roles hands out no right that they lack', async () => {
    await team.belfry.roles.add({ name: 'Keeper', rights: ['roles', 'view'] });
    const { login, belfry } = await team.user('Keeper');
    const admin = unique('admin');
    await team.belfry.users.add({ login: admin, roles: [{ role: 'Admin' }], create: true });
    for (const attempt of [
      () => belfry.users.add({ login, roles: [{ role: 'Admin' }] }),
      () => belfry.users.add({ login, roles: [{ role: 'Operator', group: 'Finance' }] }),
      () => belfry.roles.change({ name: 'Keeper', rights: ['roles', 'edit'] }),
      () => belfry.users.setPassword({ login: admin, password: 'taken over' }),
      () => belfry.users.remove({ login: admin }),
    ]) {
      expect(await failureOf(attempt())).toMatchObject(forbidden);
    }
  });

  test('mistakes are named, and change nothing', async () => {
    const { users, roles } = team.belfry;
    const { login } = await team.user();
    const add = (role, group?, who = login) =>
      users.add({ login: who, roles: [{ role: 'Auditor' }, { role, group }] });
    await expect(add('Operater')).rejects.toThrow('There is no role named "Operater". The roles are Admin,');
    await expect(add('Doer', 'Finance')).rejects.toThrow('cannot be held for one group');
    await expect(add('Admin', 'Belfry')).rejects.toThrow("Belfry's own tasks");
    await expect(add('Admin', null, 'nobody_at_all')).rejects.toThrow('--create');
    await expect(add('Admin', null, 'owner')).rejects.toThrow('always Admin');
    await expect(add('Admin', null, 'needs_password')).rejects.toThrow('cannot log in');
    await expect(logIn(team, login)).rejects.toMatchObject(forbidden);
    await expect(roles.change({ name: 'Operator', rights: ['edit'] })).rejects.toThrow('built in');
    await expect(roles.add({ name: 'admin', rights: ['view'] })).rejects.toMatchObject({ kind: 'conflict' });
  });

  test('from the command line, someone may run a task and not change it', async () => {
    const { login, url } = await team.user();
    const belfry = (line, as = team.url) => runCli(line.split(' '), { url: as });
    expect(await belfry('list', url)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('holds no role'),
    });
    expect((await belfry('role add Starter --rights run')).stdout).toContain('view, run');
    expect((await belfry(`user add ${login} --role Starter --group Finance`)).status).toBe(0);
    expect((await belfry('run payroll', url)).status).toBe(0);
    expect(await belfry('suspend payroll --yes', url)).toMatchObject({
      status: 1,
      stderr: `${login} lacks the right "suspend" in the group "Finance".\n`,
    });
    await expect(team.belfry.roles.delete({ name: 'Starter' })).rejects.toThrow(`while "${login}" holds it`);
    expect((await belfry(`user remove ${login} --role starter`)).stdout).toContain(
      'no longer Starter for Finance',
    );
  });
});
