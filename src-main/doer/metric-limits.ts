import type { RunReport } from '../model/runs/run-report.ts';
import type { Task } from '../model/tasks/task.ts';

/** Says which of a task's `limits` a report breaks, if any. */
export function brokenLimits(
  limits: NonNullable<Task['limits']>,
  { metrics = {} }: RunReport,
): string | undefined {
  const faults = Object.entries(limits).flatMap(([name, { min, max }]) => {
    const value = Object.hasOwn(metrics, name) ? metrics[name] : undefined;
    if (value === undefined) return `The job did not report the metric "${name}".`;
    if (min !== undefined && value < min)
      return `The metric "${name}" is ${value}, below its limit of ${min}.`;
    if (max !== undefined && value > max)
      return `The metric "${name}" is ${value}, above its limit of ${max}.`;
    return [];
  });
  return faults.join(' ') || undefined;
}
