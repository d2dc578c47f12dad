import { call } from '../call.ts';
import type { Database } from '../database.ts';

/** Gives the id of the run, or of the first run of a fan-out. */
export function requestRun(db: Database, task: string, businessDate?: string): Promise<number> {
  return call(db, 'request_run', { task_name: task, business_date: businessDate });
}

export function requestRerun(db: Database, id: number, fromMember?: number): Promise<number> {
  return call(db, 'rerun', { run_id: id, from_member: fromMember });
}

export function killRun(db: Database, id: number): Promise<void> {
  return call(db, 'kill_run', { run_id: id });
}

export function markRunLost(db: Database, id: number): Promise<void> {
  return call(db, 'mark_run_lost', { run_id: id });
}

export function markRunDone(db: Database, id: number, reason: string): Promise<void> {
  return call(db, 'mark_run_done', { run_id: id, reason });
}
