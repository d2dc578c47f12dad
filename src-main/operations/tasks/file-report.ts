import type { ImportNote } from '../../importers/imported.ts';
import { type HolidaySet, setTitle, withoutSnapshot } from '../../model/holidays/holiday-set.ts';
import type { Task } from '../../model/tasks/task.ts';
import { compileSchedule } from '../../schedule/compile-schedule.ts';
import { describeTask } from '../../schedule/describe-task.ts';
import type { RunMoves } from '../holidays/save-holiday-set.ts';
import type { Difference } from './save-changes.ts';
import type { Moment } from './task-view.ts';

/** What a file did, or would do, to one thing. */
export interface FileChange {
  kind: 'task' | 'holidaySet' | 'settings';
  /** A task's name; for anything else, a few words. */
  title: string;
  change: 'create' | 'update' | 'delete' | 'none';
  before?: object;
  after?: object;
  /** Its place in an imported file, which the notes about it share. */
  where?: string;
  /** A task's schedule as a sentence, and its next planned times whatever its status. Only if asked for. */
  schedule?: string;
  nextRuns?: string[];
}

export interface FileReport {
  changes: FileChange[];
  notes: ImportNote[];
  /** The planned runs of present tasks that the file's holiday sets move. */
  moved?: RunMoves;
  /** After a dry run. Pass it as `previewed` to save just what this shows. */
  fingerprint?: string;
}

export function fileChange<Value extends object>(
  kind: FileChange['kind'],
  title: string,
  { action, before, after }: Difference<Value>,
): FileChange {
  if (action === 'unchanged') return { kind, title, change: 'none', after };
  return { kind, title, change: action, before, after };
}

export function holidaySetChange({ before, after, ...difference }: Difference<HolidaySet>): FileChange {
  const spelled = {
    ...difference,
    before: before && withoutSnapshot(before),
    after: after && withoutSnapshot(after),
  };
  return fileChange('holidaySet', setTitle(difference.name).replace(/^the/, 'The'), spelled);
}

export function taskChange(
  difference: Difference<Task>,
  runCount: number,
  { calendars, now }: Moment,
): FileChange {
  const change = fileChange('task', difference.name, difference);
  if (runCount === 0 || !difference.after) return change;
  const { schedule } = difference.after;
  const timetable = schedule && compileSchedule(schedule, calendars);
  const nextRuns: string[] = [];
  for (let run = timetable?.next(now); run; run = timetable?.next(run.at)) {
    if (nextRuns.push(new Date(run.at).toISOString()) === runCount) break;
  }
  return { ...change, schedule: describeTask(difference.after), nextRuns };
}
