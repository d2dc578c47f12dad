import { type Job, membersOf } from '../jobs/job.ts';
import type { FullNeed } from './need.ts';

/** For each process that may end the job, the exit codes that count as done. */
function okExitCodesOf(job: Job): number[][] {
  if ('command' in job) return [job.okExitCodes ?? [0]];
  if ('java' in job) return [job.java.okExitCodes ?? [0]];
  return membersOf(job).flatMap((member) => ('task' in member ? [] : okExitCodesOf(member)));
}

/** Why one of the need's exit codes could never meet it, when the awaited task has this job. */
export function whyExitCodeIsImpossible({ task, on, exitCode }: FullNeed, job: Job): string | undefined {
  // A borrowed job may change without this task being saved, so nothing is sure.
  if (!exitCode || membersOf(job).some((member) => 'task' in member)) return undefined;
  const processes = okExitCodesOf(job);
  if (processes.length === 0)
    return `"${task}" has no exit code: only a command or a Java program gives one.`;
  for (const code of exitCode) {
    if (on === 'done' && !processes.some((ok) => ok.includes(code))) {
      return `"${task}" is never done with exit code ${code}. Add ${code} to its "okExitCodes", or give the need "on: failed".`;
    }
    if (on === 'failed' && processes.every((ok) => ok.includes(code))) {
      return `"${task}" never fails with exit code ${code}, which counts as done. Leave "on: failed" out of the need.`;
    }
  }
  return undefined;
}
