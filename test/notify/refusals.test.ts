import { expect, test } from 'vitest';
import { openSharedDatabase } from '../../src-main/store/connections/shared-database.ts';
import { runCli } from '../support/cli.ts';
import { describeShared } from '../support/each-database.ts';
import { secondsAhead } from '../support/firm.ts';
import { cleanUpLater } from '../support/scratch.ts';
import { until } from '../support/until.ts';
import { plantFault } from './desk.ts';
import { ADMIN, createOffice } from './office.ts';

const ALERT = 'Alert: The database keeps refusing the Doer north';
const RECOVERY = 'Recovered: The database no longer refuses the Doer north';
const PASSWORD = 'correct-horse-battery';

/** A Doer with a login of its own, that has kept the alert settings on its disk. */
async function officeWithDoer() {
  const office = await createOffice();
  const own = await office.createLogin('doer', PASSWORD);
  await office.belfry.users.add({ login: own.login, roles: [{ role: 'Doer' }] });
  const doer = await office.doer({ db: own.db, name: 'north' });
  await office.add({ name: 'first', job: { command: 'exit 1' } });
  await office.run('first');
  await office.quiet();
  return { ...office, own, stopDoer: doer.stop };
}

async function expectAlertThenRecovery(office, cause, mend) {
  expect((await office.mailbox.nth(ADMIN, 1)).text).toContain(cause);
  await mend();
  await until(() => office.mailbox.mails.some(({ text }) => text.includes('Its calls succeed again')));
  await office.quiet();
  const refusals = (await office.alarms()).filter(({ kind }) => kind === 'refused' || kind === 'database');
  expect(refusals).toMatchObject([{ kind: 'refused', state: 'resolved' }]);
  expect(office.mailbox.subjects(ADMIN).filter((subject) => subject.includes('database'))).toEqual([
    ALERT,
    RECOVERY,
  ]);
}

/** Makes a function of the schema raise an error. Gives the function that mends it. */
async function breakFunction(db, name, code) {
  const [{ text }] = await db.query('select pg_get_functiondef($1::regproc) as text', [`belfry.${name}`]);
  await db.query(text.replace(/^begin$/m, `begin raise 'planted fault' using errcode = '${code}';`));
  return () => db.query(text);
}

describeShared('a Doer alerts once, with the cause, and then recovers', () => {
  test.concurrent.each([
    ['doer_sync', 'P0001'],
    ['doer_watch', 'P0001'],
    ['doer_advance_plans', '53100'],
  ])('when %s keeps failing with %s', async (name, code) => {
    const office = await officeWithDoer();
    const mend = await breakFunction(office.db, name, code);
    await office.add({ name: 'soon', schedule: { once: secondsAhead(3) }, job: { wait: '0s' } });
    await expectAlertThenRecovery(office, 'planted fault', mend);
  });

  test.concurrent.each([
    ['folded', 'alarms', 'insert'],
    ['sent', 'deliveries', 'update'],
  ])('when no alarm can be %s', async (_, table, write) => {
    const office = await officeWithDoer();
    const mend = await plantFault(office.db, table, write, 'true');
    await office.add({ name: 'second', job: { command: 'exit 1' } });
    await office.run('second');
    await expectAlertThenRecovery(office, 'planted fault', mend);
    await office.mail('second', 1);
  });

  test.concurrent('when its login has lost its role', async () => {
    const office = await officeWithDoer();
    const { login } = office.own;
    await office.db.query('delete from belfry.role_grants where login = $1', [login]);
    await expectAlertThenRecovery(office, 'lacks the right "doer"', () =>
      office.db.query("insert into belfry.role_grants (login, role) values ($1, 'Doer')", [login]),
    );
  });

  test.concurrent('when it is started, again and again, with a password that no longer works', async () => {
    const office = await officeWithDoer();
    await office.stopDoer();
    const stale = { home: office.home, url: office.own.url, env: { PGPASSWORD: 'the-old-one' } };
    for (let starts = 0; starts < 2; starts++)
      expect((await runCli(['doer', '--name', 'north'], stale)).status).toBe(1);
    await expectAlertThenRecovery(office, 'password authentication failed', () =>
      office.doer({ db: office.own.db, name: 'north' }),
    );
  });

  test.concurrent('when its password was changed', async () => {
    const office = await officeWithDoer();
    const { login, url } = office.own;
    const session = openSharedDatabase(url, { password: PASSWORD });
    cleanUpLater(() => session.close());
    const changed = openSharedDatabase(url, { password: 'another' });
    cleanUpLater(() => changed.close());
    await session.query(`alter role "${login}" password 'another'`);
    await changed.query(
      'select pg_terminate_backend(pid) from pg_stat_activity where usename = current_user and pid <> pg_backend_pid()',
    );
    await expectAlertThenRecovery(office, 'password authentication failed', () =>
      changed.query(`alter role "${login}" password '${PASSWORD}'`),
    );
  });
});
