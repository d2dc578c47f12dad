import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { connect } from '../../src-main/library/connect.ts';
import { checkSchema, storedFormat } from '../../src-main/store/database/schema-format.ts';
import { runCli, startCli } from '../support/cli.ts';
import { createTestDatabase } from '../support/database.ts';
import { describeShared } from '../support/each-database.ts';
import { postgresProgram } from '../support/postgres.ts';
import { cleanUpLater, tempFolder } from '../support/scratch.ts';
import { until } from '../support/until.ts';
import { fillWithSampleFirm } from './sample-firm.ts';

/** What a copy changes on purpose, to become a paused database of its own. */
const RENEWED = ['installation', 'doers', 'changes', 'audit', 'plans', 'batches', 'batch_claims'];
/** It also holds the steps that were waiting. */
const HOLD = '{cause,mark,marked_by,mark_reason,changed_at}';

async function contents(db) {
  const tables = await db.query("select tablename from pg_tables where schemaname = 'belfry'");
  const found = {};
  for (const { tablename } of tables.filter(({ tablename }) => !RENEWED.includes(tablename))) {
    const row = tablename === 'steps' ? `to_jsonb(t) - '${HOLD}'::text[]` : 'to_jsonb(t)';
    const rows = await db.query(`select (${row})::text as line from belfry.${tablename} t`);
    found[tablename] = rows.map(({ line }) => line).sort();
  }
  return found;
}

async function client({ url, home }) {
  const belfry = await connect({ database: url, home });
  cleanUpLater(() => belfry.close());
  return belfry;
}

describeShared('backing up, restoring and copying', () => {
  let source;
  let original;
  let file;
  beforeAll(async () => {
    source = await createTestDatabase('embedded');
    await source.db.query('select 1');
    await fillWithSampleFirm(source.home);
    await source.db.query(
      "insert into belfry.run_items select 'INV-' || n, 1 from generate_series(1, 5000) n",
    );
    original = await contents(source.db);
    ({ file } = await (await client(source)).database.backup());
  });

  test('a copy from embedded to shared loses nothing, starts paused, and runs tasks once resumed', async () => {
    const target = await createTestDatabase('shared', { migrated: false });
    const steps = [];
    const done = await (await client(source)).database.copy(
      { to: target.url },
      { onProgress: (step) => steps.push(step) },
    );
    expect(done.needsKey).toBe(true);
    expect(steps.at(-1)).toMatchObject({ done: done.rows, total: done.rows });
    expect(await contents(target.db)).toEqual(original);
    const marks = 'select status, mark from belfry.steps order by id';
    expect(await target.db.query(marks)).toEqual([
      { status: 'done', mark: null },
      { status: 'waiting', mark: 'hold' },
    ]);
    const audit = 'select * from belfry.audit order by id';
    expect((await target.db.query(audit)).slice(0, -1)).toEqual(await source.db.query(audit));
    const identity = 'select id, paused_since from belfry.installation';
    const [[was], [is]] = await Promise.all([source.db.query(identity), target.db.query(identity)]);
    expect([is.id === was.id, is.paused_since === null]).toEqual([false, false]);
    await expect(target.db.query('delete from belfry.audit')).rejects.toThrow();

    const there = { url: target.url, home: source.home };
    expect((await runCli(['db', 'resume'], there)).status).toBe(0);
    const job = { command: 'echo "$PASSWORD" | wc -c', env: { PASSWORD: { secret: 'ledger' } } };
    await runCli(['apply', '-'], {
      ...there,
      stdin: JSON.stringify({ tasks: [{ name: 'new', group: 'Finance', job }] }),
    });
    const doer = await startCli(['doer'], there);
    const belfry = await client(there);
    await until(async () => (await belfry.status.pulse()).doersAlive);
    expect(await runCli(['run', 'new', '--wait'], there)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('12'),
    });
    await expect(belfry.database.restore({ path: file, replace: true })).rejects.toThrow('has Doers at work');
    await doer.stop();
  });

  test('a backup goes through a shared database and back into an embedded one', async () => {
    const [shared, embedded] = [await createTestDatabase('shared'), await createTestDatabase('embedded')];
    expect((await runCli(['db', 'restore', file], shared)).stdout).toContain('paused');
    expect((await runCli(['db', 'copy', 'embedded'], { url: shared.url, home: embedded.home })).status).toBe(
      0,
    );
    expect(await contents(embedded.db)).toEqual(original);
  });

  test('a database that holds work is replaced only on request, and never by itself', async () => {
    const target = await createTestDatabase('shared');
    await runCli(['apply', '-'], { ...target, stdin: 'tasks: [{ name: mine, job: { wait: 0s } }]' });
    const before = await contents(target.db);
    expect(await runCli(['db', 'restore', file], target)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('not empty'),
    });
    expect((await runCli(['db', 'restore', file, '--replace'], target)).stderr).toContain('--yes');
    expect((await runCli(['db', 'copy', target.url, '--replace', '--yes'], target)).stderr).toContain(
      'into itself',
    );
    expect(await contents(target.db)).toEqual(before);
    expect((await runCli(['db', 'restore', file, '--replace', '--yes'], target)).status).toBe(0);
    expect(await contents(target.db)).toEqual(original);
  });

  test('a file that is not a whole backup of a known format changes nothing', async () => {
    const target = await createTestDatabase('shared', { migrated: false });
    const belfry = await client(target);
    const bytes = readFileSync(file);
    const text = gunzipSync(bytes).toString();
    const wrongChecksum = Buffer.from(bytes);
    wrongChecksum[bytes.length - 6] ^= 1;
    const cases = [
      ['', 'not a whole Belfry backup'],
      ['tasks: []', 'not a whole Belfry backup'],
      [gzipSync('select 1;'), 'holds something else'],
      [bytes.subarray(0, bytes.length / 2), 'unexpected end'],
      [wrongChecksum, 'incorrect data check'],
      [gzipSync(text.replace(/.*\n$/, '')), 'ends early'],
      [gzipSync(text.replace(/"format":\d+/, '"format":99')), 'Upgrade Belfry'],
      [gzipSync(text.replace('"name":"runs"', '"name":"runs; drop schema belfry"')), 'its format lacks'],
    ];
    const path = join(tempFolder(), 'bad.backup');
    await expect(belfry.database.restore({ path })).rejects.toThrow('cannot be read');
    for (const [content, cause] of cases) {
      writeFileSync(path, content);
      await expect(belfry.database.restore({ path })).rejects.toThrow(cause);
    }
    expect(await storedFormat(target.db)).toBe(0);
  });

  test('a backup overwrites no file, and only the owner can make one', async () => {
    await expect((await client(source)).database.backup({ path: file })).rejects.toThrow('--overwrite');
    const shared = await createTestDatabase('shared');
    const { login, url } = await shared.createLogin('auditor');
    await runCli(['user', 'add', login, '--role', 'Auditor'], shared);
    const path = tempFolder();
    await expect((await client({ ...shared, url })).database.backup({ path })).rejects.toThrow(
      "schema's owner",
    );
    expect(readdirSync(path)).toEqual([]);
  });

  test('the printed migration sets up a database through psql', async () => {
    const target = await createTestDatabase('shared', { migrated: false });
    const { stdout } = await runCli(['db', 'migrate', '--print-sql'], target);
    expect(await storedFormat(target.db)).toBe(0);
    execFileSync(postgresProgram('psql'), ['-X', '-q', '-v', 'ON_ERROR_STOP=1', target.url], {
      input: stdout,
    });
    await checkSchema(target.db);
    expect((await runCli(['db', 'migrate'], target)).stdout).toContain('up to date');
  });
});
