import { beforeAll, expect, test } from 'vitest';
import { runCli, startCli } from '../support/cli.ts';
import { readClock, setClock } from '../support/clock.ts';
import { isPosix } from '../support/conditions.ts';
import { createTestDatabase } from '../support/database.ts';
import { describeEachDatabase, describeShared } from '../support/each-database.ts';
import { until } from '../support/until.ts';

const node = (script) => ({ command: [process.execPath, '-e', script] });
const TASKS = [
  {
    name: 'greet',
    job: node('console.log("Hello", process.env.BELFRY_BUSINESS_DATE); console.log("::belfry item INV-1")'),
  },
  {
    name: '=flaky',
    attempts: { max: 2, delay: '0s' },
    job: node('console.log("try", process.env.BELFRY_ATTEMPT); process.exit(3)'),
  },
  {
    name: 'branches',
    forEach: { targets: ['north', 'south'] },
    job: node('console.log(process.env.BELFRY_TARGET)'),
  },
  { name: 'quiet', job: node('console.log("::belfry idle")') },
  {
    name: 'patient',
    missedAfter: '1s',
    attempts: { max: 2, delay: '3s' },
    job: { command: ['no-such-program'] },
  },
  { name: 'elsewhere', runOn: 'ledger-hosts', missedAfter: '1s', job: { wait: '0s' } },
  { name: 'endless', job: node('console.log("working"); setInterval(() => {}, 1000)') },
];

describeEachDatabase('running from the command line', (kind) => {
  let database;
  const belfry = (...args) => runCli(args, database);
  const json = async (...args) => JSON.parse((await belfry(...args, '--json')).stdout);

  // On the embedded database there is no Doer, so `--wait` runs the job itself.
  beforeAll(async () => {
    database = await createTestDatabase(kind);
    await runCli(['apply', '-'], { ...database, stdin: JSON.stringify({ tasks: TASKS }) });
    if (kind === 'embedded') return;
    const doer = await startCli(['doer', '--name', 'worker'], database);
    await until(async () => (await json('doers')).some(({ status }) => status === 'alive'));
    return () => doer.stop();
  });

  test('--wait prints the output and exits 0, and the history has the run', async () => {
    expect(await belfry('run', 'greet', '--wait', '--date', '2030-01-31', '--yes')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Hello 2030-01-31\n'),
    });
    const [run, ...others] = await json('runs', '--item', 'INV-1');
    expect(others).toEqual([]);
    expect(run).toMatchObject({ task: 'greet', status: 'done', exitCode: 0, count: 1 });
    expect(run.endedAt).toMatch(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/);
    expect((await belfry('output', `${run.id}`)).stdout).toContain('Hello 2030-01-31\n');
    expect(await json('rerun', `${run.id}`, '--wait', '--yes')).toMatchObject({
      status: 'done',
      businessDate: '2030-01-31',
    });
  });

  test('--wait follows every attempt and exits 1, and a person can mark the run done', async () => {
    const failed = await belfry('run', '=flaky', '--wait');
    expect(failed).toMatchObject({ status: 1, stderr: expect.stringContaining('ended as error') });
    expect(failed.stdout).toMatch(/try 1\n.*try 2\n/s);
    const [{ id }] = await json('runs', '--status', 'error');
    expect((await belfry('runs', '--status', 'error', '--csv')).stdout).toContain(
      `\r\n${id},'=flaky,,,error,`,
    );
    expect(await json('mark-done', `${id}`, '--reason', 'Posted by hand')).toMatchObject({ status: 'done' });
  });

  test('--wait waits for every target, and counts an idle run as done', async () => {
    expect(await belfry('run', 'branches', '--wait')).toMatchObject({ status: 0, stdout: 'north\nsouth\n' });
    for (const _twice of [1, 2]) expect((await belfry('run', 'quiet', '--wait')).status).toBe(0);
    expect((await belfry('runs', '--task', 'quiet')).stdout).toContain('nothing to do');
  });

  test('a run that is killed from elsewhere ends its waiter with 1', async () => {
    const waiter = await startCli(['run', 'endless', '--wait'], database);
    await waiter.waitFor('working');
    const [{ id }] = await json('runs', '--task', 'endless');
    expect((await belfry('kill', `${id}`)).status).toBe(0);
    expect(await waiter.ended).toMatchObject({ status: 1, stderr: expect.stringContaining('killed') });
  });

  if (kind === 'shared') return;

  test('--wait outlasts a delay between attempts that is longer than missedAfter', async () => {
    // The clock stands until the first attempt has been made, which a slow start would otherwise miss.
    const { db } = database;
    const now = await readClock(db);
    await setClock(db, now, { stopped: true });
    const waiter = belfry('run', 'patient', '--wait', '--json');
    await until(async () => (await db.query('select from belfry.live_runs where attempt = 2')).length > 0);
    await setClock(db, now);
    expect(JSON.parse((await waiter).stdout)).toMatchObject({ status: 'error', attempt: 2 });
  });

  test('--wait says why it does not run a task that is kept for another Doer', async () => {
    const { status, stderr } = await belfry('run', 'elsewhere', '--wait');
    expect(status).toBe(1);
    expect(stderr).toMatch(/^No Doer that may run "elsewhere" is alive.*ledger-hosts/s);
  });

  test.runIf(isPosix())('Ctrl-C kills a job that the command runs itself', async () => {
    const waiter = await startCli(['run', 'endless', '--wait'], database);
    await waiter.waitFor('working');
    expect((await waiter.stop('SIGINT')).status).toBe(1);
    expect((await json('runs', '--task', 'endless'))[0].status).toBe('killed');
  });
});

describeShared('with no Doer', () => {
  test('a request says so, and --wait gives up after missedAfter', async () => {
    const database = await createTestDatabase('shared');
    const stdin = 'tasks: [{ name: lonely, missedAfter: 1s, job: { wait: 0s } }]';
    await runCli(['apply', '-'], { ...database, stdin });
    expect(await runCli(['run', 'lonely'], database)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('No Doer'),
    });
    expect((await runCli(['run', 'lonely', '--wait'], database)).status).toBe(1);
  });
});
