import { beforeAll, expect, test } from 'vitest';
import { json } from '../../src-main/store/call.ts';
import { migrate } from '../../src-main/store/database/migrate.ts';
import { checkSchema, FORMAT } from '../../src-main/store/database/schema-format.ts';
import { createTestDatabase } from '../support/database.ts';
import { describeEachDatabase } from '../support/each-database.ts';
import { until } from '../support/until.ts';

describeEachDatabase('a database', (kind) => {
  let db;
  beforeAll(async () => {
    ({ db } = await createTestDatabase(kind));
    await db.query('create table belfry.notes (text text)');
  });

  test('gives the same values for each type', async () => {
    const rows = await db.query(
      `select 9007199254740991::bigint as big, 1.5::numeric as exact, array[1, null]::bigint[] as list,
         timestamptz '2030-01-01 06:05:00+01' as whole, timestamptz '2030-01-01 05:05:00.25Z' as part,
         date '2030-01-02' as day, $1::jsonb as object, $2::jsonb as items, $3::text[] as texts`,
      [{ snake_key: 'é' }, json([1]), ['a,"b', '']],
    );
    expect(rows).toEqual([
      {
        big: 9007199254740991,
        exact: 1.5,
        list: [1, null],
        whole: '2030-01-01T05:05:00.000Z',
        part: '2030-01-01T05:05:00.250Z',
        day: '2030-01-02',
        object: { snake_key: 'é' },
        items: [1],
        texts: ['a,"b', ''],
      },
    ]);
  });

  test('carries values far larger than a socket buffer, many at once', async () => {
    const texts = ['a', 'b', 'c', 'd', 'e'].map((letter) => letter.repeat(3_000_000));
    const answers = await Promise.all(texts.map((text) => db.query('select $1::text as text', [text])));
    expect(answers.every(([row], index) => row.text === texts[index])).toBe(true);
  });

  test.each(['input', 'forbidden', 'not-found', 'conflict', 'refused'])(
    'passes on a "%s" error',
    async (kind) => {
      await expect(db.query('select belfry.fail($1, $2)', [kind, 'Plain words.'])).rejects.toMatchObject({
        kind,
        message: 'Plain words.',
      });
    },
  );

  test('names a NUL character as the cause, in text and in JSON', async () => {
    const refusal = { kind: 'input', message: expect.stringContaining('NUL') };
    await expect(db.query('select $1::text', ['a\0b'])).rejects.toMatchObject(refusal);
    await expect(db.query('select $1::jsonb', [{ a: '\0' }])).rejects.toMatchObject(refusal);
  });

  test("rolls back a failed transaction, and not another caller's write", async () => {
    let other;
    const failing = db.transaction(async (transaction) => {
      await transaction.query("insert into belfry.notes values ('undone')");
      other = db.query("insert into belfry.notes values ('kept')");
      await transaction.query('select 1 / 0');
    });
    await expect(failing).rejects.toThrow('division by zero');
    await other;
    expect(await db.query('select text from belfry.notes')).toEqual([{ text: 'kept' }]);
  });

  test('delivers the notifications of a channel to its listener only', async () => {
    const heard = [];
    let listening = 0;
    const stops = ['one', 'two'].map((channel) =>
      db.listen(channel, {
        notified: (payload) => heard.push(`${channel} ${payload}`),
        listening: () => listening++,
      }),
    );
    await until(() => listening === 2);
    await db.query("select pg_notify('one', $1)", ['a']);
    await until(() => heard.length > 0);
    await db.query("select pg_notify('two', 'b')");
    await until(() => heard.length > 1);
    for (const stop of stops) stop();
    expect(heard).toEqual(['one a', 'two b']);
  });

  test('migrating again changes nothing, and a newer format is refused', async () => {
    expect(await migrate(db)).toEqual({ from: FORMAT, to: FORMAT, codeChanged: false });
    await checkSchema(db);
    await db.query('update belfry.installation set format = 99');
    await expect(checkSchema(db)).rejects.toThrow(/format 99.*Upgrade Belfry/);
    await expect(migrate(db)).rejects.toThrow(/format 99/);
  });
});
