import type { Job } from '../jobs/job.ts';
import type { Task } from '../tasks/task.ts';

export const MOST_STEPS = 10_000;

/** What a flow's row may have beside its job. */
export const FLOW_KEYS = [
  'name',
  'group',
  'description',
  'suspended',
  'schedule',
  'timezone',
  'runOn',
  'overlap',
  'missed',
  'missedAfter',
  'deadline',
  'after',
  'alarmTo',
  'retention',
] as const satisfies (keyof Task)[];

/** A named flow is stored as a task with this job, which no Doer runs. */
export function isFlow({ job }: { job: Job }): boolean {
  return 'flow' in job;
}

export function stepName(flow: string, shortName: string): string {
  return `${flow}/${shortName}`;
}

/** `load`, for `eod/load` in the flow `eod`. Nothing for a name that no step of that flow could have. */
export function shortStepName(flow: string, name: string): string | undefined {
  const prefix = stepName(flow, '');
  return (name.startsWith(prefix) && name.slice(prefix.length)) || undefined;
}
