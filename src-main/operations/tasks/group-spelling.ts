import { BelfryError } from '../../model/errors.ts';
import { describeSecondGroup, meantGroup } from '../../model/tasks/group-spelling.ts';
import type { Task } from '../../model/tasks/task.ts';
import type { TaskWarning } from '../../model/tasks/task-warning.ts';
import type { Database } from '../../store/database.ts';
import { countTasks } from '../../store/tasks/tasks.ts';

async function readGroupNames(db: Database): Promise<string[]> {
  return [...new Set((await countTasks(db)).map(({ groupName }) => groupName))];
}

/** A role or secret may be for a group that has no task yet, but not for a slip for one that has. */
export async function refuseMisspeltGroups(
  db: Database,
  given: (string | null | undefined)[],
): Promise<void> {
  const names = given.filter((name) => typeof name === 'string');
  const groups = names.length > 0 ? await readGroupNames(db) : [];
  for (const name of names) {
    const meant = meantGroup(name, groups);
    if (meant === undefined) continue;
    const message = `There is no group "${name}". Did you mean "${meant}"? Letter case matters.`;
    throw new BelfryError('input', message);
  }
}

/** Call it before the tasks are saved: it warns of each new group that differs from another only in case. */
export async function secondGroupWarnings(db: Database, tasks: readonly Task[]): Promise<TaskWarning[]> {
  const byGroup = new Map<string, string[]>();
  for (const { name, group } of tasks) {
    if (group && !byGroup.get(group)?.push(name)) byGroup.set(group, [name]);
  }
  if (byGroup.size === 0) return [];
  const stored = new Set(await readGroupNames(db));
  // The first spelling wins, which is a stored one if there is any.
  const spellings = new Map(
    [...stored, ...byGroup.keys()].reverse().map((name) => [name.toLowerCase(), name]),
  );
  return [...byGroup].flatMap(([group, names]) => {
    const meant = spellings.get(group.toLowerCase()) ?? group;
    return stored.has(group) || meant === group
      ? []
      : [{ tasks: names, text: describeSecondGroup(group, meant) }];
  });
}
