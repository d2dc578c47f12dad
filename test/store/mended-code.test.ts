import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundle } from '../../scripts/bundle.js';
import { root } from '../../scripts/project.js';
import { runCli } from '../support/cli.ts';
import { createTestDatabase } from '../support/database.ts';
import { describeEachDatabase, describeShared } from '../support/each-database.ts';
import { createFirm } from '../support/firm.ts';
import { postgresProgram } from '../support/postgres.ts';
import { tempFolder } from '../support/scratch.ts';
import { describeSchema } from './describe-schema.ts';

const MENDED_FILE = 'db/code/monitoring/status.sql';

/** A later version of Belfry, in which `pulse` has one more field. */
async function laterVersion(field = "'mended', true,") {
  await bundle();
  const copy = tempFolder('later');
  for (const name of ['db', 'dist', 'package.json'])
    cpSync(join(root, name), join(copy, name), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'), 'junction');
  const edit = (name, from, to) =>
    writeFileSync(join(copy, name), readFileSync(join(copy, name), 'utf8').replace(from, to));
  edit('package.json', /"version": ".*"/, '"version": "999.0.0"');
  edit(MENDED_FILE, "'now',", `${field} 'now',`);
  return copy;
}

async function belfry(args, options) {
  const { status, stdout, stderr } = await runCli(args, options);
  expect(status, stderr).toBe(0);
  return stdout;
}

const isMended = async (db) => (await db.query("select belfry.pulse() ->> 'mended' as is"))[0].is === 'true';

/** Each object that is installed gets its comment written anew. */
async function readStamps(db) {
  const rows = await db.query(
    `select found.identity || ' ' || d.xmin as stamp
     from pg_description d, pg_identify_object(classoid, objoid, 0) found
     where objoid >= 16384 and classoid <> 'pg_namespace'::regclass`,
  );
  return rows.map(({ stamp }) => stamp);
}

describeEachDatabase('a mended function', (kind) => {
  test('is installed alone while a Doer and a console work, and an older program leaves it', async () => {
    const firm = await createFirm(kind);
    const older = { home: firm.home, url: firm.url };
    const later = { ...older, copy: await laterVersion() };
    const open = kind === 'shared' ? ['db', 'migrate'] : ['export'];
    await firm.add({ name: 'tick', job: { command: 'echo $BELFRY_RUN_ID >> ticks', cwd: firm.folder } });
    await firm.doer();
    const stamps = await readStamps(firm.db);

    let installed = false;
    const installing = belfry(open, later).finally(() => {
      installed = true;
    });
    const ids: string[] = [];
    for (let last = false; !last; ) {
      last = installed;
      const id = await firm.request('tick');
      await Promise.all([firm.belfry.status.pulse(), firm.belfry.tasks.list({})]);
      expect((await firm.ended(id)).status).toBe('done');
      ids.push(String(id));
    }
    await installing;
    expect(firm.lines('ticks')).toEqual(ids);
    expect(firm.problems).toEqual([]);
    expect(await isMended(firm.db)).toBe(true);
    const touched = (await readStamps(firm.db)).filter((stamp) => !stamps.includes(stamp));
    expect(touched).toEqual([expect.stringContaining('belfry.pulse()')]);

    await belfry(['db', 'migrate'], older);
    expect(await isMended(firm.db)).toBe(true);
  });
});

describeShared('a shared database whose code is outdated', () => {
  test('is noticed by doctor, and mended by the printed SQL, which locks no table', async () => {
    const target = await createTestDatabase();
    const later = { ...target, copy: await laterVersion() };
    const checkSchema = async () =>
      JSON.parse((await runCli(['doctor', '--json'], later)).stdout).find(({ check }) => check === 'schema');
    expect(await checkSchema()).toMatchObject({
      status: 'warning',
      mend: expect.stringContaining('db migrate'),
    });

    const input = await belfry(['db', 'migrate', '--print-sql'], later);
    expect(await isMended(target.db)).toBe(false);
    await target.db.transaction(async (writer) => {
      const [{ names }] = await writer.query(
        `select string_agg(oid::regclass::text, ', ') as names from pg_class
         where relnamespace = 'belfry'::regnamespace and relkind = 'r'`,
      );
      await writer.script(`lock table ${names} in row exclusive mode`);
      execFileSync(postgresProgram('psql'), ['-X', '-q', '-v', 'ON_ERROR_STOP=1', target.url], { input });
    });
    expect(await isMended(target.db)).toBe(true);
    expect(await checkSchema()).toMatchObject({ status: 'ok' });
    expect(await belfry(['db', 'migrate', '--print-sql'], target)).toMatch(/^-- Nothing to run.*\n$/);
  });

  test('is left as it was by a broken definition, whose file and line are named', async () => {
    const target = await createTestDatabase();
    const before = await describeSchema(target.db);
    const lines = readFileSync(MENDED_FILE, 'utf8').split('\n');
    const line = lines.findIndex((text) => text.startsWith('create function pulse')) + 1;
    const { status, stderr } = await runCli(['db', 'migrate'], { ...target, copy: await laterVersion(',,') });
    expect(status).not.toBe(0);
    expect(stderr).toContain(`${MENDED_FILE}:${line}: syntax error`);
    expect(await describeSchema(target.db)).toEqual(before);
  });
});
