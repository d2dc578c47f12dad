import { readFileSync } from 'node:fs';
import { afterAll, vi } from 'vitest';
import { createJobRunner } from '../../src-main/jobs/job-runner.ts';
import { jobSchema } from '../../src-main/model/jobs/job.ts';
import { until } from '../support/until.ts';

/** For a grace period that a test must never reach. */
export const NEVER_MS = 3_600_000;

let lastId = 0;

export function requestFor(job, { secrets = {}, memberJobs = {}, run = {}, ...rest } = {}) {
  return {
    job: jobSchema.parse(job),
    run: {
      id: ++lastId,
      task: 'close',
      plannedAt: Date.parse('2030-03-29T18:00:00Z'),
      nominalAt: Date.parse('2030-03-31T18:00:00Z'),
      businessDate: '2030-03-31',
      attempt: 1,
      target: '',
      ...run,
    },
    secrets: new Map(Object.entries(secrets)),
    memberJobs: new Map(Object.entries(memberJobs).map(([name, member]) => [name, jobSchema.parse(member)])),
    mail: undefined,
    fromMember: 1,
    outputLimitBytes: 1_000_000,
    ...rest,
  };
}

/** A job runner for one test file, with ways to drive it as a Doer would. */
export function jobRunnerForTests(options = {}) {
  const host = { now: () => performance.timeOrigin + performance.now(), shutdown: vi.fn() };
  const runner = createJobRunner(host, options);
  afterAll(() => runner.close());

  function startRequest(request) {
    let finish: (outcome) => void;
    const outcome = new Promise((resolve) => {
      finish = resolve;
    });
    const running = runner.start(request, { changed() {}, ended: (_job, result) => finish(result) });
    const chunks = [];
    const output = () => {
      chunks.push(...running.takeOutput());
      return chunks.map((chunk) => chunk.text).join('');
    };
    const ended = outcome.then((result) => ({
      ...result,
      output: output(),
      chunks,
      report: running.report,
      enteredAt: running.enteredAt,
    }));
    return { running, ended, output, printed: (text) => until(() => output().includes(text)) };
  }
  const start = (job, extras) => startRequest(requestFor(job, extras));
  return { host, runner, startRequest, start, run: (job, extras) => start(job, extras).ended };
}

/** A zombie has ended, whether or not anything has collected it. */
export function isRunning(pid) {
  try {
    return !/\) [ZX]/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export const pidsIn = (text) => [...text.matchAll(/pid (\d+)/g)].map(([, pid]) => Number(pid));
