import { call } from '../call.ts';
import type { Database } from '../database.ts';

/** Gives how many Doers of that name were told. */
export function stopDoer(db: Database, name: string, { force }: { force: boolean }): Promise<number> {
  return call(db, 'stop_doer', { doer_name: name, force });
}
