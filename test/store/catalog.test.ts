import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeCatalog } from '../../scripts/catalog/describe-catalog.ts';
import { call, callForRows, json } from '../../src-main/store/call.ts';
import { packageFile } from '../../src-main/store/package-files.ts';
import { createTestDatabase } from '../support/database.ts';

const TYPES = 'src-main/store/catalog/generated.ts';

async function databaseWith(script) {
  const { db } = await createTestDatabase();
  await db.transaction((transaction) => transaction.script(script));
  return db;
}

const definer = (signature, body) =>
  `create function belfry.${signature} language sql security definer as $$ ${body} $$;`;

test('the generated types and the dump of the tables are up to date', async () => {
  const { db } = await createTestDatabase();
  const files = await describeCatalog(db);
  expect(Object.keys(files)).toEqual([TYPES, 'db/tables.sql']);
  for (const [file, text] of Object.entries(files)) {
    expect(readFileSync(packageFile(file), 'utf8'), `${file} is stale. Run: npm run catalog`).toBe(text);
  }
});

test('a new function gets its types, and is called by the names of its arguments', async () => {
  const db = await databaseWith(
    definer(
      `echo(items jsonb, some_text text default 'usual') returns table (first_item jsonb, words text)`,
      'select items -> 0, some_text',
    ) + definer('subtract(whole integer, part integer) returns integer', 'select whole - part'),
  );
  expect((await describeCatalog(db))[TYPES].replaceAll(/\s+/g, ' ')).toContain(
    'echo: { args: { items: JsonText | null; some_text?: string | null; }; ' +
      'row: { firstItem: unknown; words: string | null; }; };',
  );
  const items = json([{ snake_key: 1 }]);
  expect(await callForRows(db, 'echo', { some_text: undefined, items })).toEqual([
    { firstItem: { snake_key: 1 }, words: 'usual' },
  ]);
  expect(await callForRows(db, 'echo', { some_text: null, items })).toMatchObject([{ words: null }]);
  expect(await call(db, 'subtract', { part: 1, whole: 5 })).toBe(4);
});

test.each([
  ['odd(integer) returns integer', 'Argument 1 of odd has no name.'],
  ['odd(place point) returns integer', 'odd.place has the type point.'],
  ['pulse(extra integer) returns integer', 'Two security definer functions are named pulse.'],
])('%s is refused, since it cannot be typed', async (signature, message) => {
  await expect(describeCatalog(await databaseWith(definer(signature, 'select 1')))).rejects.toThrow(message);
});
