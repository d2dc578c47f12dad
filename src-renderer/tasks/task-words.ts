import { listOf } from '../../src-main/model/schedule.ts';
import type { TaskView } from '../../src-main/operations/task-view.ts';

export function countOfTasks(count: number): string {
  return `${count.toLocaleString('en')} ${count === 1 ? 'task' : 'tasks'}`;
}

export function groupTitle(group: string): string {
  return group || 'No group';
}

export function sentenceOfDependent(after: string[]): string {
  return `After ${new Intl.ListFormat('en-GB').format(after)}`;
}

/** A task with no schedule that follows others is not waiting for a request. */
export function sentenceOf({ definition, sentence, error }: TaskView): string {
  const after = error ? [] : listOf(definition.after);
  return !definition.schedule && after.length > 0 ? sentenceOfDependent(after) : sentence;
}
