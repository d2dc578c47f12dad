import { execFileSync } from 'node:child_process';
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { connectionSettings } from '../../src-main/store/connections/connection-settings.ts';
import { needsPassword } from '../../src-main/store/connections/database-errors.ts';
import { openSharedDatabase } from '../../src-main/store/connections/shared-database.ts';
import { migrate } from '../../src-main/store/database/migrate.ts';
import { checkSchema } from '../../src-main/store/database/schema-format.ts';
import { createTestDatabase } from '../support/database.ts';
import { describeShared } from '../support/each-database.ts';
import { pgBouncerProgram, startPgBouncer } from '../support/pgbouncer.ts';
import { giveToServerUser, startPostgres } from '../support/postgres.ts';
import { requireProgram } from '../support/programs.ts';
import { startRelay } from '../support/relay.ts';
import { cleanUpLater, tempFolder } from '../support/scratch.ts';
import { until } from '../support/until.ts';

const openssl = requireProgram('openssl', 'apt-get install openssl');

afterEach(() => vi.unstubAllEnvs());

function open(url, options) {
  const db = openSharedDatabase(url, options);
  cleanUpLater(() => db.close());
  return db;
}

test('TLS is on and verified by default, but not for this machine', () => {
  const tls = (url) => connectionSettings(url).config.ssl;
  expect(tls('postgres://db.example.com/x')).toMatchObject({ rejectUnauthorized: true });
  expect(tls('postgres://127.0.0.1.example.com/x?sslmode=prefer')).toMatchObject({
    rejectUnauthorized: true,
  });
  expect(tls('postgres://db.example.com/x?sslmode=disable')).toBe(false);
  for (const url of ['postgres://localhost/x', 'postgres://[::1]/x', 'postgres:///x?host=/run/postgresql']) {
    expect(tls(url)).toBe(false);
  }
});

test('the PG variables fill gaps in the URL, and neither label nor error holds the password', () => {
  for (const [name, value] of Object.entries({ PGHOST: 'h', PGPORT: '6543', PGUSER: 'u', PGDATABASE: 'd' })) {
    vi.stubEnv(name, value);
  }
  expect(connectionSettings('postgres://').label).toBe('u@h:6543/d');
  expect(connectionSettings('postgresql://me:hunter2@there/it').label).toBe('me@there:6543/it');
  for (const url of ['mysql://me:hunter2@there/it', 'postgres://me:hunter2/x@there/it', '']) {
    expect(() => connectionSettings(url)).toThrow(/^The database must be(?!.*hunter2)/);
  }
  expect(() => connectionSettings('postgres://h/d?sslmode=yes')).toThrow('"yes" is not an sslmode');
});

describeShared('a shared database', () => {
  test('with no schema says what to do, and two migrations at once take turns', async () => {
    const { db, url } = await createTestDatabase('shared', { migrated: false });
    await expect(checkSchema(db)).rejects.toThrow('belfry db migrate');
    const done = await Promise.all([migrate(db), migrate(open(url))]);
    expect(done.filter(({ from }) => from === 0)).toHaveLength(1);
    await checkSchema(db);
  });

  test('says when it needs a password, and takes one from .pgpass', async () => {
    const { login, url } = await (await createTestDatabase()).createLogin('clerk', 'right');
    for (const password of [undefined, 'wrong']) {
      const error = await open(url, { password })
        .query('select 1')
        .catch((error) => error);
      expect([error.kind, needsPassword(error)]).toEqual(['forbidden', true]);
    }
    const file = join(tempFolder(), 'pgpass');
    writeFileSync(file, `*:*:*:${login}:right\n`, { mode: 0o600 });
    vi.stubEnv('PGPASSFILE', file);
    expect(await open(url).query('select session_user as login')).toEqual([{ login }]);
  });

  test.skipIf(!pgBouncerProgram())(
    "gives the same times whatever the server's style, also through PgBouncer",
    async () => {
      const { db, url } = await createTestDatabase();
      const name = new URL(url).pathname.slice(1);
      await db.query(
        `alter database ${name} set datestyle = 'German'; alter database ${name} set timezone = 'Asia/Tokyo'`,
      );
      for (const each of [open(url), open(await startPgBouncer(url))]) {
        const ask = () =>
          each.query('select $1::timestamptz as at, $2::date as day', ['2030-01-02T03:04:05Z', '2030-01-02']);
        for (const rows of await Promise.all([ask(), ask(), ask()])) {
          expect(rows).toEqual([{ at: '2030-01-02T03:04:05.000Z', day: '2030-01-02' }]);
        }
      }
    },
  );

  test('is unreachable while down or read-only, and listens again when it returns', async () => {
    const server = await startPostgres();
    const db = open(server.url());
    let listening = 0;
    db.listen('news', { notified() {}, listening: () => listening++ });
    await until(() => listening === 1);
    const inFlight = db.query('select pg_sleep(600)').catch((error) => error);
    await server.stop('immediate');
    expect(await inFlight).toMatchObject({ kind: 'unreachable' });
    await expect(db.query('select 1')).rejects.toMatchObject({ kind: 'unreachable' });
    writeFileSync(join(server.folder, 'standby.signal'), '');
    await server.start();
    await expect(db.query('create table notes ()')).rejects.toMatchObject({ kind: 'unreachable' });
    await server.admin('select pg_promote()');
    await db.query('create table notes ()');
    await until(() => listening === 2);
  });

  test.skipIf(!openssl)("checks the server's certificate, and the name in it", async () => {
    const folder = tempFolder();
    const [key, certificate] = [join(folder, 'key'), join(folder, 'certificate')];
    const request =
      'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost';
    execFileSync(openssl, [...request.split(' '), '-keyout', key, '-out', certificate], { stdio: 'ignore' });
    chmodSync(key, 0o600);
    for (const path of [folder, key, certificate]) giveToServerUser(path);
    const server = await startPostgres([
      'ssl = on',
      `ssl_key_file = '${key}'`,
      `ssl_cert_file = '${certificate}'`,
    ]);
    const ask = (host, query) =>
      open(`${server.url().replace('127.0.0.1', host)}?${query}`).query(
        'select ssl from pg_stat_ssl where pid = pg_backend_pid()',
      );
    const trusting = `sslrootcert=${encodeURIComponent(certificate)}`;
    await expect(ask('localhost', 'sslmode=require')).rejects.toThrow(/self-signed.*sslrootcert/);
    await expect(ask('127.0.0.1', `sslmode=require&${trusting}`)).rejects.toThrow('does not match');
    expect(await ask('localhost', `sslmode=require&${trusting}`)).toEqual([{ ssl: true }]);
    expect(await ask('127.0.0.1', `sslmode=verify-ca&${trusting}`)).toEqual([{ ssl: true }]);
  });

  test('gives up on a silent link, and not on a slow statement', async () => {
    const { db, url } = await createTestDatabase();
    await db.query('create table notes ()');
    const [away, back] = [await startRelay(url), await startRelay(url)];
    const cutOff = [open(away.url), open(back.url)];
    let listening = 0;
    cutOff[1].listen('news', { notified() {}, listening: () => listening++ });
    await Promise.all([...cutOff.map((each) => each.query('select 1')), until(() => listening === 1)]);
    let slow;
    await db.transaction(async (transaction) => {
      await transaction.query('lock table notes');
      slow = open(url).query('select count(*) from notes');
      away.cut();
      back.cut();
      back.mend();
      const silence = { kind: 'unreachable', message: expect.stringContaining('stopped answering') };
      await Promise.all(cutOff.map((each) => expect(each.query('select 2')).rejects.toMatchObject(silence)));
    });
    expect(await slow).toEqual([{ count: 0 }]);
    expect(await cutOff[1].query('select 3 as n')).toEqual([{ n: 3 }]);
    await until(() => listening === 2);
  });
});
