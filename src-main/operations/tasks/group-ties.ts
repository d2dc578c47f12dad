import type { Database } from '../../store/database.ts';
import { readGroupTies, type TaskLink } from '../../store/tasks/links.ts';
import { readTasksNamed, type TaskRow } from '../../store/tasks/tasks.ts';

/**
 * The other tasks that must be in one group with these: a composite and its members, a flow and its steps,
 * and so on from those. `holds` can leave out a link that is about to go.
 */
export async function readTiedTasks(
  db: Database,
  names: string[],
  holds: (link: TaskLink) => boolean = () => true,
): Promise<TaskRow[]> {
  const reached = new Set(names);
  const given = reached.size;
  for (let edge = names; edge.length > 0; ) {
    const ends = (await readGroupTies(db, edge)).filter(holds).flatMap(({ task, needs }) => [task, needs]);
    edge = [...new Set(ends)].filter((name) => !reached.has(name));
    for (const name of edge) reached.add(name);
  }
  return readTasksNamed(db, [...reached].slice(given));
}
