import { sql } from 'kysely';
import type { StoredCursor, TaskRow } from '../../../db/views.ts';
import { BelfryError } from '../../model/errors.ts';
import type { RunStatus } from '../../model/runs/run.ts';
import type { TaskStatus } from '../../model/tasks/task.ts';
import { call } from '../call.ts';
import type { Database } from '../database.ts';
import { read } from '../read.ts';

export interface TaskFilter {
  names?: string[];
  group?: string;
  status?: TaskStatus;
  search?: string;
  system?: boolean;
}

export type TaskKey = (string | number)[];

export interface TaskPageRequest extends TaskFilter {
  sort?: 'group' | 'name' | 'next';
  descending?: boolean;
  after?: TaskKey;
  limit: number;
}

export async function readTaskPage(
  db: Database,
  request: TaskPageRequest,
): Promise<{ rows: TaskRow[]; next?: TaskKey }> {
  const { rows } = await sql<
    TaskRow & { key: TaskKey }
  >`select (task).*, key from belfry.list_tasks(${JSON.stringify(request)}::jsonb)`.execute(read(db));
  return { rows, next: rows.length === request.limit ? rows.at(-1)?.key : undefined };
}

const ROWS_AT_A_TIME = 5000;

/** Every matching task, by group and name, a page at a time. */
export async function* readAllTasks(db: Database, filter: TaskFilter = {}): AsyncGenerator<TaskRow[]> {
  let after: TaskKey | undefined;
  do {
    const page = await readTaskPage(db, { ...filter, after, limit: ROWS_AT_A_TIME });
    yield page.rows;
    after = page.next;
  } while (after);
}

/** Tasks that must have the same times. */
export interface AlikeTasks {
  /** As JSON. */
  schedule: string;
  cursor: StoredCursor | null;
  names: string[];
  /** One for each name. */
  groups: string[];
}

export interface ScheduleFilter extends TaskFilter {
  /** Tasks that have no time between now and this instant may be left out. */
  dueBefore?: string;
}

/** The schedule of every matching task that has one, a page at a time. */
export async function* readSchedules(db: Database, filter: ScheduleFilter): AsyncGenerator<AlikeTasks[]> {
  for (let after: number | null = 0; after !== null; ) {
    const request: object = { ...filter, after, limit: ROWS_AT_A_TIME };
    const page = await call<{ alike: AlikeTasks[]; next: number | null }>(db, 'list_schedules', request);
    yield page.alike;
    after = page.next;
  }
}

/** Those of the named tasks that exist and may be seen. */
export async function readTasksNamed(db: Database, names: string[]): Promise<TaskRow[]> {
  const found: TaskRow[] = [];
  for (let from = 0; from < names.length; from += ROWS_AT_A_TIME) {
    const some = names.slice(from, from + ROWS_AT_A_TIME);
    found.push(...(await readTaskPage(db, { names: some, limit: some.length })).rows);
  }
  return found;
}

export function noSuchTask(name: string): BelfryError {
  return new BelfryError('not-found', `There is no task named "${name}".`);
}

export async function readTask(db: Database, name: string): Promise<TaskRow> {
  const [row] = await readTasksNamed(db, [name]);
  if (!row) throw noSuchTask(name);
  return row;
}

export interface RecentRun {
  id: number;
  status: RunStatus;
  plannedAt: string;
  startedAt: string | null;
  endedAt: string | null;
}

/** Each task's live runs and latest records, newest first. */
export async function readRecentRuns(
  db: Database,
  taskIds: number[],
  most: number,
): Promise<Map<number, RecentRun[]>> {
  const recent = new Map(taskIds.map((id): [number, RecentRun[]] => [id, []]));
  const { rows } = await sql<
    RecentRun & { taskId: number }
  >`select * from belfry.recent_runs(${taskIds}::bigint[], ${most})`.execute(read(db));
  for (const { taskId, ...run } of rows) recent.get(taskId)?.push(run);
  return recent;
}
