import type { Settings } from '../../model/settings/settings.ts';
import type { Database } from '../database.ts';
import { read } from '../read.ts';

/** The settings, less those that this login may not see. */
export async function readSettings(db: Database): Promise<Settings> {
  const row = await read(db).selectFrom('currentSettings').select('value').executeTakeFirst();
  return row?.value ?? {};
}
