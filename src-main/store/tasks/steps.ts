import { isFlow, stepName } from '../../model/flows/flow.ts';
import type { Database } from '../database.ts';
import { readAllTasks, type TaskFilter, type TaskRow } from './tasks.ts';

/** For more flows than this, one pass through their groups is quicker than a search for each. */
const MOST_SEARCHES = 50;

/** The steps of those of these tasks that are flows. */
export async function readSteps(db: Database, tasks: readonly TaskRow[]): Promise<TaskRow[]> {
  const flows = tasks.filter(({ definition }) => isFlow(definition));
  const names = new Set<string | undefined>(flows.map(({ name }) => name));
  const filters: TaskFilter[] =
    flows.length > MOST_SEARCHES
      ? [...new Set(flows.map(({ groupName }) => groupName))].map((group) => ({ group }))
      : flows.map(({ name, groupName }) => ({ group: groupName, search: stepName(name, '') }));
  const steps = new Map<number, TaskRow>();
  for (const filter of filters) {
    for await (const page of readAllTasks(db, filter)) {
      for (const row of page) if (names.has(row.definition.flow)) steps.set(row.id, row);
    }
  }
  return [...steps.values()];
}
