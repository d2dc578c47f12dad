import { spawnSync } from 'node:child_process';
import { beforeAll, expect, test } from 'vitest';
import { harmlessOutput } from '../../src-main/cli/harmless.ts';
import { buildProgram } from '../../src-main/cli/program.ts';
import { csvText } from '../../src-main/operations/csv.ts';
import { runCli, startCli } from '../support/cli.ts';
import { isPosix } from '../support/conditions.ts';
import { createTestDatabase } from '../support/database.ts';
import { describeShared } from '../support/each-database.ts';
import { freePort } from '../support/postgres.ts';

test.each([
  [['lst'], /Did you mean list/],
  [['list', '--grop', 'a'], /Did you mean --group/],
  [['output', 'seven'], /whole number/],
  [['runs', '--since', 'yesterday'], /since: "yesterday" is not a date/],
  [['runs', '--status', 'eror'], /Did you mean "error"/],
  [['apply', 'no-such.yaml'], /^no-such.yaml: There is no such file/],
  [['list', '--database', ''], /empty/],
])('bad usage exits 2 with its cause: %j', async (args, cause) => {
  expect(await runCli(args)).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(cause) });
});

test('an unreachable database exits 3, with no stack trace and no password', async () => {
  const { status, stderr } = await runCli(['list'], {
    url: `postgres://me:hunter2@127.0.0.1:${await freePort()}/none`,
  });
  expect(status).toBe(3);
  expect(stderr).toMatch(/^Cannot reach .*\n$/);
  expect(stderr).not.toContain('hunter2');
});

test('every command has a description', () => {
  const all = (command) =>
    command
      .createHelp()
      .visibleCommands(command)
      .flatMap((inner) => [inner, ...all(inner)]);
  expect(
    all(buildProgram())
      .filter((command) => !command.description())
      .map((command) => command.name()),
  ).toEqual([]);
});

test("a job's output keeps its colours on a terminal, and cannot command it", () => {
  expect(harmlessOutput('\x1b[31mred\x1b[0m\r\n\x1b]0;title\x07\x1b[2J')).toBe(
    '\x1b[31mred\x1b[0m\r\n\\u001b]0;title\\u0007\\u001b[2J',
  );
});

test('CSV cells stay text', () => {
  expect(csvText([['=1+1', '@a', 'x;y', 'say "hi"', -1, null]], { first: false })).toBe(
    `'=1+1,'@a,"x;y","say ""hi""",-1,\r\n`,
  );
});

describeShared('the command line', () => {
  let database;
  const belfry = (...args) => runCli(args, database);
  beforeAll(async () => {
    database = await createTestDatabase('shared');
    const job = { wait: '0s' };
    const tasks = [
      { name: '給与', group: 'A', schedule: { once: '2099-01-01T00:00:00Z' }, job, description: '\x1b[2J' },
      { name: 'pay day', group: 'A', job },
      ...Array.from({ length: 2100 }, (_, index) => ({ name: `many-${index}`, group: 'Many', job })),
    ];
    const applied = await runCli(['apply', '-'], { ...database, stdin: JSON.stringify({ tasks }) });
    expect(applied.stderr).toBe('');
  });

  test('--database works before or after the command, and wins over the environment', async () => {
    const url = `postgres://127.0.0.1:${await freePort()}/none`;
    for (const args of [
      ['--database', database.url, 'show', 'pay day'],
      ['show', 'pay day', '--database', database.url],
    ]) {
      expect((await runCli(args, { url })).status).toBe(0);
    }
  });

  test('a database that is not set up is refused with the remedy', async () => {
    const empty = await createTestDatabase('shared', { migrated: false });
    expect(await runCli(['list'], empty)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('db migrate'),
    });
  });

  test('tables line up around wide characters, and name the zone of their times', async () => {
    const { stdout } = await runCli(['list', '--group', 'A'], { ...database, env: { TZ: 'Asia/Tokyo' } });
    expect(stdout).toMatch(/^NAME {5}GROUP {2}STATUS {4}NEXT \(Asia\/Tokyo\)/);
    expect(stdout).toContain('\n給与     A      active    2099-01-01 09:00:00');
    expect((await belfry('show', '給与')).stdout).not.toContain('\x1b');
  });

  test('a long list is one JSON array, and a reader may leave early', async () => {
    expect(JSON.parse((await belfry('list', '--group', 'Many', '--json')).stdout)).toHaveLength(2100);
    const cli = await startCli(['list', '--json'], database);
    cli.child.stdout.once('data', () => cli.child.stdout.destroy());
    expect(await cli.ended).toMatchObject({ status: 0, stderr: '' });
  });

  test('with no terminal, deleting and suspending a group need --yes', async () => {
    for (const args of [
      ['delete', 'many-0'],
      ['suspend', '--group', 'Many'],
    ]) {
      expect(await belfry(...args)).toMatchObject({ status: 1, stderr: expect.stringContaining('--yes') });
    }
    expect(JSON.parse((await belfry('show', 'many-0', '--json')).stdout).status).toBe('inactive');
    expect((await belfry('delete', 'many-0', '--yes')).status).toBe(0);
    expect(await belfry('show', 'many-0')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no task'),
    });
  });

  test('a move and a rename keep the suspension and its reason', async () => {
    await belfry('suspend', 'many-1', '--reason', 'Bank is down');
    expect((await belfry('move', 'many-1', '--to', 'Elsewhere')).stdout).toBe(
      'Moved 1 task to "Elsewhere".\n',
    );
    await belfry('rename', 'many-1', 'renamed');
    expect((await belfry('show', 'renamed')).stdout).toMatch(/Status +suspended\n.*\nReason +Bank is down/);
  });

  test.runIf(isPosix())('bash completes commands, options and task names', async () => {
    const script = (await belfry('completion', 'bash')).stdout;
    const complete = (line) =>
      spawnSync(
        'bash',
        [
          '-c',
          `belfry() { "$NODE" dist/cli.js "$@"; }\n${script}\n_belfry belfry "\${COMP_LINE##* }"; printf '%s\\n' "\${COMPREPLY[@]}"`,
        ],
        {
          encoding: 'utf8',
          env: {
            ...process.env,
            NODE: process.execPath,
            BELFRY_HOME: database.home,
            BELFRY_DATABASE_URL: database.url,
            COMP_LINE: line,
            COMP_POINT: `${line.length}`,
          },
        },
      ).stdout.trim();
    expect(complete('belfry import cr')).toBe('crontab');
    expect(complete('belfry apply --dr')).toBe('--dry-run');
    expect(complete('belfry runs --task pa')).toBe('pay\\ day');
    expect(complete('belfry apply ')).toBe('');
  });
});
