import { beforeAll, expect, test } from 'vitest';
import { codeScripts, readDefinitions } from '../../src-main/store/database/schema-code.ts';
import { createTestDatabase } from '../support/database.ts';
import { describeEachDatabase, describeShared } from '../support/each-database.ts';
import { until } from '../support/until.ts';
import { describeSchema } from './describe-schema.ts';

/** Belfry's own code, and these definitions beside it. */
function install(db, texts: string[]) {
  const added = texts.map((text, index) => {
    const [, kind, name] = text.split(/[ (]/);
    return { kind, name, text, place: `sample.sql:${index + 1}` };
  });
  return db.transaction(async (transaction) => {
    for (const { text } of codeScripts([...added, ...readDefinitions()])) await transaction.script(text);
  });
}

const TRIGGER_FUNCTION =
  "create function ignore_row() returns trigger language plpgsql as 'begin return null; end'";

const BEFORE = [
  'create view outer_view with (security_barrier) as select * from inner_view',
  'create view inner_view as select twice(1) as one',
  'create view narrowed as select 1 as kept, 2 as lost',
  'create view removed_view as select removed()',
  'create function twice(n integer) returns integer language sql immutable return n * 2',
  'create function answer() returns integer language sql stable security definer return 42',
  'create function ask() returns text language sql stable return answer()::text',
  'create function make_pair() returns pair language sql return null::pair',
  'create function removed() returns integer language sql return 1',
  'create type pair as (one integer)',
  'create trigger moved after insert on roles execute function ignore_row()',
  TRIGGER_FUNCTION,
];

const AFTER = [
  BEFORE[0],
  'create view inner_view as select twice(1) as one, 2 as two',
  'create view narrowed as select 1 as kept',
  'create function twice(n integer, more integer default 0) returns integer language sql immutable return n * 2',
  "create function answer() returns text language sql volatile return 'none'",
  BEFORE[6],
  BEFORE[7],
  'create type pair as (one integer, other text)',
  'create trigger moved after insert on logins execute function ignore_row()',
  TRIGGER_FUNCTION,
];

describeEachDatabase('installing the code', (kind) => {
  let db;
  let user;
  beforeAll(async () => {
    const database = await createTestDatabase(kind);
    db = database.db;
    if (kind === 'embedded') return;
    user = await database.createLogin();
    await db.query('select belfry.change_user($1::jsonb)', [
      JSON.stringify({ login: user.login, add: [{ role: 'Operator' }] }),
    ]);
  });

  test('changed arguments, results, columns and removals end as a fresh install does', async () => {
    const plain = await describeSchema(db);
    await install(db, AFTER);
    const fresh = await describeSchema(db);
    await install(db, []);
    expect(await describeSchema(db)).toEqual(plain);
    await install(db, BEFORE);
    await install(db, AFTER);
    expect(await describeSchema(db)).toEqual(fresh);
    expect(await (user?.db ?? db).query('select * from belfry.outer_view')).toEqual([{ one: 2, two: 2 }]);
  });

  test.each([
    ['an unknown name', 'create function answer() returns text language sql return absent()', 'absent'],
    [
      'bad syntax',
      "create function answer() returns text language plpgsql as 'begin retrun 1; end'",
      'syntax',
    ],
    ['a bad value', "create function answer() returns date language sql return date 'never'", 'never'],
  ])('a definition with %s names its place, and changes nothing', async (_, broken, cause) => {
    const before = await describeSchema(db);
    await expect(install(db, [TRIGGER_FUNCTION, broken])).rejects.toThrow(
      new RegExp(`sample.sql:2: .*${cause}`),
    );
    expect(await describeSchema(db)).toEqual(before);
  });

  test("somebody's own view and trigger are never dropped", async () => {
    await install(db, BEFORE);
    await db.query(TRIGGER_FUNCTION.replace('ignore_row', 'public.mine'));
    await db.query('create trigger mine after insert on belfry.roles execute function public.mine()');
    await db.query('create view public.mine as select lost from belfry.narrowed');
    await expect(install(db, AFTER)).rejects.toThrow(/mine is built on a part of Belfry that changes/);
    await db.query('drop view public.mine');
    await install(db, AFTER);
    expect(await db.query("select from pg_trigger where tgname = 'mine'")).toHaveLength(1);
  });
});

describeShared('a view that an open transaction holds', () => {
  test('is changed once that ends, and others read it meanwhile', async () => {
    const { db } = await createTestDatabase();
    await install(db, ['create view sample as select 1 as number']);
    let installed;
    await db.transaction(async (holder) => {
      await holder.query('select from belfry.sample');
      installed = install(db, ['create view sample as select 2 as number']);
      const waiting = "select from pg_locks where relation = 'belfry.sample'::regclass and not granted";
      await until(async () => (await holder.query(waiting)).length);
      expect(await db.query('select * from belfry.sample')).toEqual([{ number: 1 }]);
    });
    await installed;
    expect(await db.query('select * from belfry.sample')).toEqual([{ number: 2 }]);
  });
});
