import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/scratch.ts';
import { until } from '../support/until.ts';
import { isRunning, jobRunnerForTests, NEVER_MS, pidsIn } from './harness.ts';

const patient = jobRunnerForTests({ graceMs: NEVER_MS });
const hasty = jobRunnerForTests({ graceMs: 300, launcherIdleMs: 200 });

/** Five processes: the shell, a grandchild, one deaf to signals, one orphaned in a new session, one with no environment. */
const FAMILY = `echo pid $$
sh -c 'sleep 300 & echo pid $!; wait' &
sh -c 'trap "" INT TERM; echo pid $$; exec sleep 300' &
(setsid sh -c 'echo pid $$; exec sleep 300' &)
setsid env -i sh -c 'echo pid $$; exec sleep 300' &
wait`;
const wholeFamily = (output) => until(() => pidsIn(output()).length === 5 && pidsIn(output()));

test('a kill interrupts as Ctrl-C would, and the job may tidy up', async () => {
  const job = patient.start({
    command: 'trap "echo tidied; exit 0" INT; echo ready; while :; do sleep 0.1; done',
  });
  await job.printed('ready');
  job.running.kill();
  expect(await job.ended).toMatchObject({ status: 'killed', output: 'ready\ntidied\n' });
});

test('after the grace period the whole tree is gone, and other jobs are not', async () => {
  const bystander = hasty.start({ command: 'echo pid $$; exec sleep 300' });
  const job = hasty.start({ command: FAMILY });
  const pids = await wholeFamily(job.output);
  await bystander.printed('pid');
  job.running.kill();
  expect((await job.ended).status).toBe('killed');
  expect(pids.filter(isRunning)).toEqual([]);
  expect(isRunning(pidsIn(bystander.output())[0])).toBe(true);
  bystander.running.force();
  await bystander.ended;
});

test('force does not wait for the grace period', async () => {
  const job = patient.start({ command: FAMILY });
  const pids = await wholeFamily(job.output);
  job.running.kill();
  job.running.force();
  expect((await job.ended).status).toBe('killed');
  expect(pids.filter(isRunning)).toEqual([]);
});

test('a job killed as it starts never runs', async () => {
  const cwd = tempFolder();
  const job = patient.start({ command: 'touch ran', cwd });
  job.running.kill();
  expect(await job.ended).toMatchObject({ status: 'killed', enteredAt: undefined });
  expect(existsSync(`${cwd}/ran`)).toBe(false);
});

test('when a launcher dies its runs end as errors, their trees are stopped, and later jobs run', async () => {
  const job = patient.start({ command: `echo launcher $PPID; ${FAMILY}` });
  const pids = await wholeFamily(job.output);
  process.kill(Number(/launcher (\d+)/.exec(job.output())[1]), 'SIGKILL');
  expect(await job.ended).toMatchObject({
    status: 'error',
    message: expect.stringMatching(/launcher.*SIGKILL/),
  });
  expect(pids.filter(isRunning)).toEqual([]);
  expect((await patient.run({ command: 'true' })).status).toBe('done');
});

test('an idle launcher goes, and another comes when needed', async () => {
  const first = Number((await hasty.run({ command: 'echo $PPID' })).output);
  await until(() => !isRunning(first));
  expect(await hasty.run({ command: 'echo again' })).toMatchObject({ status: 'done', output: 'again\n' });
});

test("a Doer's death by kill -9 stops its jobs and its launcher", async () => {
  const log = `${tempFolder()}/log`;
  const program = fileURLToPath(new URL('one-job-doer.ts', import.meta.url));
  const doer = spawn(process.execPath, [
    '--import',
    'tsx',
    program,
    `exec >${log}; echo launcher $PPID; ${FAMILY}`,
  ]);
  const output = () => (existsSync(log) ? readFileSync(log, 'utf8') : '');
  const pids = [...(await wholeFamily(output)), Number(/launcher (\d+)/.exec(output())[1])];
  expect(pids.every(isRunning)).toBe(true);
  doer.kill('SIGKILL');
  await until(() => !pids.some(isRunning));
});
