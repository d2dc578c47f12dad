import { call } from '../call.ts';
import type { Database } from '../database.ts';

export function resumeScheduling(db: Database): Promise<void> {
  return call(db, 'resume_scheduling');
}

/** It reads a table, so only the schema's owner may ask. */
export async function hasDoerKey(db: Database): Promise<boolean> {
  return (await db.query('select from belfry.installation where doer_key is not null')).length > 0;
}
