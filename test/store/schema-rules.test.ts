import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readDefinitions } from '../../src-main/store/database/schema-code.ts';
import { readClock, setClock } from '../support/clock.ts';
import { createTestDatabase } from '../support/database.ts';
import { describeEachDatabase, describeShared } from '../support/each-database.ts';
import { createFirm, secondsAhead } from '../support/firm.ts';
import { sharedPostgres } from '../support/postgres.ts';
import { describeSchema } from './describe-schema.ts';

const READS_SERVER_TIME =
  /\b(now|timeofday|(clock|statement|transaction)_timestamp)\s*\(|\b(current_(date|time|timestamp)|localtime(stamp)?)\b|'(now|today)'\s*::/i;

test('no line of db/code is longer than 110 columns', () => {
  const files = readdirSync('db/code', { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.sql'),
  );
  const tooLong = files.flatMap((path) =>
    readFileSync(`db/code/${path}`, 'utf8')
      .split(/\r?\n/)
      .flatMap((line, index) => (line.length > 110 ? [`db/code/${path}:${index + 1}`] : [])),
  );
  expect(files).not.toEqual([]);
  expect(tooLong).toEqual([]);
});

describeShared('the clock', () => {
  test("is all that reads the server's time, in code and in tables", async () => {
    const { db } = await createTestDatabase();
    const readers = Object.entries(await describeSchema(db))
      .filter(([, text]) => READS_SERVER_TIME.test(text))
      .map(([name]) => name.replace(/^function belfry\.|\(.*/g, ''));
    const own = readDefinitions().filter(({ place }) => place.startsWith('db/code/common/clock.sql'));
    expect(readers).toContain('precise_clock');
    expect(readers.filter((reader) => !own.some(({ name }) => name === reader))).toEqual([]);
  });

  test('is set by the owner, and by no other login, even an Admin', async () => {
    const { db, createLogin } = await createTestDatabase();
    const admin = await createLogin('admin');
    await db.query('select belfry.change_user($1::jsonb)', [
      JSON.stringify({ login: admin.login, add: [{ role: 'Admin' }] }),
    ]);
    const instant = '2040-01-01T00:00:00.000Z';
    const refusal = { cause: { code: '42501' } };
    await expect(
      admin.db.query(`create or replace function belfry.belfry_time(server_time timestamptz)
        returns timestamptz language sql return timestamptz '${instant}'`),
    ).rejects.toMatchObject(refusal);

    await setClock(db, instant, { stopped: true });
    await expect(setClock(admin.db, '2050-01-01T00:00:00Z')).rejects.toMatchObject(refusal);
    expect(await readClock(db)).toBe(Date.parse(instant));
    expect(await admin.db.query("select belfry.pulse() ->> 'now' as now")).toEqual([{ now: instant }]);
  });
});

describeEachDatabase('replication', (kind) => {
  test('every table can name its rows, so scheduling goes on when all are published', async () => {
    const firm = await createFirm(kind);
    const nameless = await firm.db.query(
      `select relname from pg_class c
       where relnamespace = 'belfry'::regnamespace and relkind = 'r' and relreplident <> 'f' and not exists (
         select from pg_index where indrelid = c.oid and indimmediate
           and case c.relreplident when 'd' then indisprimary when 'i' then indisreplident end)`,
    );
    expect(nameless).toEqual([]);

    const publish = 'create publication everything for all tables';
    if (kind === 'embedded') await firm.db.query(publish);
    else await (await sharedPostgres()).admin(publish, new URL(firm.url).pathname.slice(1));
    expect(await firm.db.query('select from pg_publication')).toHaveLength(1);
    await firm.doer();
    await firm.add({ name: 'first', schedule: { every: '1s', start: secondsAhead(1) }, job: { wait: '0s' } });
    await firm.add({ name: 'second', after: ['first'], job: { wait: '0s' } });
    await firm.runsWhen('second', (runs) => runs.some(({ status }) => status === 'done'));
    expect(firm.problems).toEqual([]);
  });
});
