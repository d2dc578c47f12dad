import { sql } from 'kysely';
import type { RunRow } from '../../../db/views.ts';
import { BelfryError } from '../../model/errors.ts';
import type { Run, RunStatus } from '../../model/runs/run.ts';
import type { Database } from '../database.ts';
import { read } from '../read.ts';

export interface RunFilter {
  task?: string;
  group?: string;
  statuses?: readonly RunStatus[];
  doer?: string;
  item?: string;
  maintenanceId?: number;
  rerunOf?: number;
  since?: string;
  until?: string;
  system?: boolean;
}

export type RunKey = [plannedAt: string, id: number];

function runOf({ groupName, ...row }: RunRow): Run {
  return { ...row, group: groupName };
}

export async function readRunPage(
  db: Database,
  request: RunFilter & { before?: RunKey; limit: number },
): Promise<{ rows: Run[]; next?: RunKey }> {
  const { rows } =
    await sql<RunRow>`select * from belfry.list_runs(${JSON.stringify(request)}::jsonb)`.execute(read(db));
  const last = rows.length === request.limit ? rows.at(-1) : undefined;
  return { rows: rows.map(runOf), next: last && [last.plannedAt, last.id] };
}

export async function readRun(db: Database, id: number): Promise<Run> {
  const row = await read(db).selectFrom('runHistory').selectAll().where('id', '=', id).executeTakeFirst();
  if (!row) throw new BelfryError('not-found', `There is no run ${id}.`);
  return runOf(row);
}

/** The runs made together with this one, itself included: one for each target of a fan-out. */
export async function readSiblingRuns(db: Database, run: Run): Promise<Run[]> {
  if (run.target === '') return [run];
  const rows = await read(db)
    .selectFrom('runHistory')
    .selectAll()
    .where('taskId', '=', run.taskId)
    .where('nominalAt', '=', run.nominalAt)
    .where('requestId', '=', run.requestId)
    .orderBy('id')
    .execute();
  return rows.map(runOf);
}

export interface OutputPosition {
  attempt: number;
  offset: number;
}

export function readOutput(
  db: Database,
  id: number,
  from: OutputPosition,
  mostBytes: number,
): Promise<(OutputPosition & { text: string })[]> {
  return db.query('select attempt, start_offset as offset, text from belfry.read_output($1, $2, $3, $4)', [
    id,
    from.attempt,
    from.offset,
    mostBytes,
  ]);
}

export function countRunsByHour(
  db: Database,
  filter: Pick<RunFilter, 'task' | 'group' | 'doer' | 'system'> & { since: string; until: string },
): Promise<{ hour: string; status: RunStatus; count: number }[]> {
  return db.query('select * from belfry.count_runs_by_hour($1::jsonb)', [JSON.stringify(filter)]);
}
