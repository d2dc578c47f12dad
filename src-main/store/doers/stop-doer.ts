import { call, json } from '../call.ts';
import type { Database } from '../database.ts';

/** A name that several running Doers have is refused, unless `all` are meant. */
export interface WantedDoer {
  id?: number;
  name?: string;
  host?: string;
  all?: boolean;
}

/** Gives how many Doers were told. */
export function stopDoer(db: Database, wanted: WantedDoer, { force }: { force: boolean }): Promise<number> {
  return call(db, 'stop_doer', { wanted: json(wanted), force });
}
