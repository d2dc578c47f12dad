import type { Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { SingleJobs } from '../../model/jobs/job.ts';
import { DEFAULT_FILE_STABLE_FOR, DEFAULT_FILE_TIMEOUT } from '../../model/jobs/wait-for-file.ts';
import { durationMs } from '../../model/time/duration.ts';
import type { JobContext } from '../job-context.ts';
import type { Outcome } from '../job-runner-types.ts';
import { pause } from './wait.ts';

/** It looks, and does not watch: network shares send no events. */
const LOOK_EVERY_MS = 500;

export async function run(
  { waitForFile: job }: SingleJobs['waitForFile'],
  context: JobContext,
): Promise<Outcome> {
  context.entered();
  const path = context.values.path(job.path);
  const { timeout = DEFAULT_FILE_TIMEOUT, stableFor = DEFAULT_FILE_STABLE_FOR } = job;
  const giveUpAt = performance.now() + durationMs(timeout);
  // A share that has gone away can hold a look up for ever, and that must not hold up a kill.
  let withdraw = (): void => {};
  const look = (): Promise<Stats | Error> =>
    new Promise<Stats | Error>((resolve) => {
      withdraw = context.onStop(() => resolve(new Error('Killed')));
      stat(path).then(resolve, resolve);
    }).finally(() => withdraw());

  context.say(`Waiting for ${path}`);
  let last = { state: '', since: 0 };
  while (!context.stopping) {
    const found = await look();
    const now = performance.now();
    const state = found instanceof Error ? '' : `${found.ino} ${found.size} ${found.mtimeMs}`;
    if (state !== last.state) last = { state, since: now };
    if (!(found instanceof Error) && now - last.since >= durationMs(stableFor)) {
      context.say(`It is there: ${found.size} bytes.`);
      context.reporter.metric('bytes', found.size);
      return { status: 'done' };
    }
    if (now >= giveUpAt && !context.stopping)
      return { status: 'error', message: `After ${timeout}, ${whyNot(path, found, stableFor)}` };
    await pause(
      Math.min(LOOK_EVERY_MS, giveUpAt - now, state ? durationMs(stableFor) : LOOK_EVERY_MS),
      context,
    );
  }
  return { status: 'killed' };
}

function whyNot(path: string, found: object, stableFor: string): string {
  if (!(found instanceof Error)) return `${path} is there but has not stayed unchanged for ${stableFor}.`;
  return 'code' in found && found.code === 'ENOENT'
    ? `there is still no ${path}.`
    : `${path} cannot be seen: ${found.message}`;
}
