import type { TaskView } from '../../src-main/operations/tasks/task-view.ts';
import { api } from '../data/api.ts';
import { onlyGroupWith } from '../data/session.ts';
import type { Routes } from '../navigation/navigation.ts';
import { type Draft, keyed, without, withValue } from './draft.ts';
import { scheduleToSave } from './schedule-tabs.ts';

/** What the editor starts from. */
export interface Opening {
  /** The stored task that a save replaces. */
  task?: TaskView;
  /** The task as it is written. */
  written: Draft;
  /** The same, with a cron line in its plainer form if it has one. */
  shown: Draft;
  /** It is what the person had typed, and would be lost on leaving. */
  isTyped?: boolean;
}

/** Without `suspended`, a save keeps whatever state the task is in by then. */
export function draftOf({ definition }: TaskView): Draft {
  return without(definition, ['suspended']);
}

export async function openingOf(written: Draft, task?: TaskView): Promise<Opening> {
  const { schedule } = written;
  const simplified = keyed(schedule).cron
    ? (await api.forecast.preview({ schedule, count: 1 })).simplified
    : undefined;
  return { task, written, shown: simplified ? { ...written, schedule: simplified } : written };
}

export async function open({ name, copyOf, group: asked }: Routes['task']): Promise<Opening> {
  const source = name ?? copyOf;
  const group = name ? undefined : (onlyGroupWith('edit', await api.status.session()) ?? asked);
  if (source === undefined)
    return openingOf({ ...(group && { group }), schedule: { daily: { at: '09:00' } }, job: { command: '' } });
  const task = await api.tasks.get({ name: source });
  // A copy that ran at once would do its original's work twice.
  return name
    ? openingOf(draftOf(task), task)
    : openingOf({ ...draftOf(task), ...(group && { group }), name: `${source} copy`, suspended: true });
}

export function taskToSave(draft: Draft, { shown, written }: Opening): Draft {
  return keyed(
    withValue(draft, ['schedule'], scheduleToSave(draft.schedule, shown.schedule, written.schedule)),
  );
}
