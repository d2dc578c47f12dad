import { type Task, taskKeysSchema } from './task.ts';

/** Whether the task has a time of day, and no schedule to give that time a zone. */
export function needsOwnZone({ schedule, deadline, notBefore }: Task): boolean {
  return !schedule && (deadline ?? notBefore) !== undefined;
}

/** The task with `timezone` spelled out, in its usual place among the keys. */
export function withZone(task: Task, timezone: string): Task {
  const zoned = { ...task, timezone: task.timezone ?? timezone };
  return taskKeysSchema.safeParse(zoned).data ?? zoned;
}

/** As `show` and `export` give a task: no time of day is left without its zone. */
export function withZoneIfNeeded(task: Task, timezone: string): Task {
  return needsOwnZone(task) ? withZone(task, timezone) : task;
}
