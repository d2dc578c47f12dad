import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/scratch.ts';
import { until } from '../support/until.ts';
import { isRunning, jobRunnerForTests, NEVER_MS, requestFor } from './harness.ts';

const { runner, startRequest, host, run } = jobRunnerForTests({ holdMs: NEVER_MS });
const forgetful = jobRunnerForTests({ holdMs: 1000 });

function waitingProcess(request) {
  const variable = `BELFRY_TASK=${request.run.task}\0`;
  return readdirSync('/proc').find((pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'utf8').includes(variable);
    } catch {
      return false;
    }
  });
}

async function prepared(job, by = runner) {
  const request = requestFor(job, { run: { task: crypto.randomUUID() } });
  const pid = await until(() => {
    by.prepare([request]);
    return waitingProcess(request);
  });
  return { request, pid };
}

test.each([
  ['text', { command: 'touch ran; echo $$; cat', stdin: 'one\ntwo' }, 'one\ntwo'],
  ['a list', { command: ['bash', '-c', 'touch ran; echo $$; cat; echo -n "$1"', '-', 'a "b"'] }, 'a "b"'],
])('%s has its process made ahead, and runs nothing until it starts', async (_form, job, rest) => {
  const cwd = tempFolder();
  const { request, pid } = await prepared({ ...job, cwd });
  await run({ command: 'true' });
  expect(existsSync(`${cwd}/ran`)).toBe(false);
  const startedAt = host.now();
  const result = await startRequest(structuredClone(request)).ended;
  expect(result).toMatchObject({ status: 'done', output: `${pid}\n${rest}` });
  expect(result.enteredAt).toBeGreaterThan(startedAt - 1);
});

test('a job edited after it was made ready runs as edited', async () => {
  const cwd = tempFolder();
  const { request, pid } = await prepared({ command: 'touch old', cwd });
  await startRequest({ ...request, job: { command: 'touch new', cwd } }).ended;
  await until(() => !isRunning(pid));
  expect(readdirSync(cwd)).toEqual(['new']);
});

test('a process that is never started goes, having run nothing', async () => {
  const cwd = tempFolder();
  const { request, pid } = await prepared({ command: 'touch ran', cwd }, forgetful.runner);
  await until(() => !isRunning(pid));
  expect(readdirSync(cwd)).toEqual([]);
  expect((await forgetful.startRequest(request).ended).status).toBe('done');
});

test('a job starts in the folder that cwd leads to at its start', async () => {
  const root = tempFolder();
  for (const release of ['v1', 'v2']) mkdirSync(`${root}/${release}`);
  symlinkSync('v1', `${root}/current`);
  const { request } = await prepared({ command: 'pwd -P', cwd: `${root}/current` });
  rmSync(`${root}/current`);
  symlinkSync('v2', `${root}/current`);
  expect((await startRequest(request).ended).output).toBe(`${root}/v2\n`);
});

test.each([
  { command: 'echo "unfinished' },
  { command: '# a comment\nno-such-program' },
  { command: 'env | grep -v TAG | sort; echo $0 $# $?' },
  { command: 'true', cwd: '/no/such' },
  { command: 'true', user: 'no-such-user' },
  { command: ['printenv', 'a.b'], env: { 'a.b': 'kept' } },
])('being made ready changes nothing about %j', async (job) => {
  const request = requestFor(job);
  const { enteredAt: _, ...plain } = await startRequest(request).ended;
  runner.prepare([request]);
  await run({ command: 'sleep 0.05' });
  expect(await startRequest(request).ended).toMatchObject({ ...plain, chunks: expect.anything() });
});

test('two hundred commands started at once each run once, with their own values', async () => {
  const requests = Array.from({ length: 200 }, () => requestFor({ command: 'echo $BELFRY_RUN_ID' }));
  runner.prepare(requests.slice(0, 150));
  const results = await Promise.all(requests.map((request) => startRequest(request).ended));
  expect(results.map(({ output }) => output)).toEqual(requests.map((request) => `${request.run.id}\n`));
});
