import type { Job } from '../../model/jobs/job.ts';
import type { Schedule } from '../../model/schedules/schedule.ts';
import { call, json } from '../call.ts';
import type { Results } from '../catalog/types.ts';
import type { Database } from '../database.ts';

/** What `belfry.log_json` gives. */
export interface StoredLog {
  entries: {
    page: number;
    place: number;
    at: string;
    event: string;
    run_id: number | null;
    revision_id: number;
    group_name: string;
    task_status: string | null;
    host: string | null;
    message: string | null;
  }[];
  revisions: Record<number, { name: string; schedule: Schedule | null; job: Job }>;
}

export interface LogRequest {
  task?: string;
  group?: string;
  troubleOnly?: boolean;
  system?: boolean;
  since?: string;
  until?: string;
  before?: [page: number, place: number];
  limit: number;
}

export function readLogPage(db: Database, request: LogRequest): Promise<StoredLog> {
  return call(db, 'list_log', { filter: json(request) });
}

/** The entries that a log agent has yet to be given, if any. */
export function claimLog(db: Database, agent: string): Promise<Results['doer_claim_log']> {
  return call(db, 'doer_claim_log', { of_agent: agent });
}

/** Without an `error`, the agent took them. */
export function recordLog(db: Database, agent: string, ids: number[], error?: string): Promise<void> {
  return call(db, 'doer_record_log', { of_agent: agent, ids, error: error ?? null });
}

/** Gives back what was claimed, less one page. */
export function setLogPageAside(db: Database, agent: string, page: number, cause: string): Promise<void> {
  return call(db, 'doer_set_log_page_aside', { of_agent: agent, page, cause });
}
