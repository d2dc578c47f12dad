import { expect, test } from 'vitest';
import { jobRunnerForTests } from './harness.ts';

const { run, start } = jobRunnerForTests();
const say = (text, exitCode = 0) => ({ command: `echo ${text}; exit ${exitCode}` });
const statuses = ({ report }) => report.members.map(({ status }) => status);

test('a composite runs in order until one fails, and each member has its own status, times and output', async () => {
  const result = await run(
    { composite: [say('é'), { task: 'load' }, say('never')] },
    { memberJobs: { load: say('two', 2) } },
  );
  expect(result).toMatchObject({
    status: 'error',
    exitCode: 2,
    message: 'Member 2 of 3 failed: Exit code 2.',
    output: 'é\ntwo\n',
  });
  expect(result.report.members).toMatchObject([
    {
      status: 'done',
      outputFrom: 0,
      outputUntil: 3,
      startedAt: expect.any(String),
      endedAt: expect.any(String),
    },
    { status: 'error', outputFrom: 3, outputUntil: 7, exitCode: 2, summary: 'load: echo two; exit 2' },
    { status: 'skipped' },
  ]);
});

test('a retry runs in order until one succeeds', async () => {
  const result = await run({ retry: [say('a', 1), say('b'), say('c')] });
  expect([result.status, result.message, result.output, statuses(result)]).toEqual([
    'done',
    undefined,
    'a\nb\n',
    ['error', 'done', 'skipped'],
  ]);
  expect((await run({ retry: [say('a', 1), say('b', 7)] })).message).toBe(
    'Every member failed. The last: Exit code 7.',
  );
});

test('a rerun can start from a member', async () => {
  const job = { composite: [say('a'), say('b')] };
  const result = await run(job, { fromMember: 2 });
  expect([result.output, statuses(result)]).toEqual(['b\n', ['skipped', 'done']]);
  expect((await run(job, { fromMember: 3 })).message).toBe('There is no member 3 to start from.');
});

test('a kill stops the member that is running, and the fallback does not start', async () => {
  const job = start({ retry: [{ wait: '1d' }, say('never')] });
  job.running.kill();
  const result = await job.ended;
  expect([result.status, statuses(result)]).toEqual(['killed', ['killed', 'skipped']]);
});

test('a member whose task is gone, or has become a list, stops the run before anything starts', async () => {
  const job = { composite: [say('a'), { task: 'load' }] };
  expect(await run(job)).toMatchObject({
    status: 'error',
    output: '',
    message: expect.stringContaining('no task "load"'),
  });
  expect((await run(job, { memberJobs: { load: { retry: [say('b')] } } })).message).toMatch(/do not nest/);
});

test('the run is idle only if every member that succeeded was', async () => {
  const idle = say('::belfry idle');
  expect((await run({ composite: [idle, idle] })).report.idle).toBe(true);
  for (const composite of [
    [idle, say('work')],
    [say('work'), idle],
  ])
    expect((await run({ composite })).report.idle).toBeUndefined();
});
