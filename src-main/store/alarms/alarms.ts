import type { ALARM_STATES, Alarm } from '../../model/alarms/alarm.ts';
import type { LogAgent } from '../../model/alarms/notice-settings.ts';
import { call } from '../call.ts';
import type { Database } from '../database.ts';
import { type PageById, readPageById } from '../pages-by-id.ts';

export type StoredAlarm = Alarm & {
  /** How its notices fare. `none`: there was nobody to tell. */
  delivery: 'none' | 'pending' | 'failing' | 'sent';
};

export interface AlarmPageRequest {
  state?: (typeof ALARM_STATES)[number] | 'unresolved';
  task?: string;
  group?: string;
  run?: number;
  newerThan?: number;
  after?: number;
  limit: number;
}

export interface Watched {
  /** There are more events to turn into alarms. */
  more: boolean;
  sendInMs?: number | null;
  /** The log agents that have entries waiting. */
  logAgents: Record<string, LogAgent>;
}

export function readAlarmPage(db: Database, request: AlarmPageRequest): Promise<PageById<StoredAlarm>> {
  return readPageById(db, 'list_alarms', request);
}

/** With neither `ids` nor `run`, all of them. Gives the ids of those that were open. */
export function acknowledgeAlarms(
  db: Database,
  { ids, run, note }: { ids?: number[]; run?: number; note?: string },
): Promise<number[]> {
  return call(db, 'acknowledge_alarms', { alarm_ids: ids ?? null, of_run: run ?? null, words: note || null });
}

/** Turns what has happened into alarms, and says what there is to send. */
export function watchForAlarms(db: Database, doerId: number): Promise<Watched> {
  return call(db, 'doer_watch', { doer: doerId });
}

export function reportOutage(
  db: Database,
  doerId: number,
  { since, cause }: { since: number; cause: string },
): Promise<void> {
  return call(db, 'doer_report_outage', { doer: doerId, since, label: db.label, cause });
}
