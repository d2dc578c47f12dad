import { BelfryError } from '../../model/errors.ts';
import { sqlStateOf } from '../connections/database-errors.ts';
import type { Queryable } from '../database.ts';

/** The format that this program reads and writes. Each is one file in `db/migrations`, which starts with its number. */
export const FORMAT = 2;

const NO_SCHEMA_OR_FUNCTION = ['3F000', '42883'];
const NO_GRANT = '42501';

/** The database's format, or 0 if it has no Belfry schema. Not for use in a transaction. */
export async function storedFormat(db: Queryable): Promise<number> {
  try {
    const [row] = await db.query<{ format: number }>('select belfry.format() as format');
    return row?.format ?? 0;
  } catch (error) {
    if (NO_SCHEMA_OR_FUNCTION.includes(sqlStateOf(error) ?? '')) return 0;
    if (sqlStateOf(error) === NO_GRANT) {
      throw new BelfryError('forbidden', 'This login holds no role in Belfry.', {
        remedy: 'get-role',
        cause: (error as Error).cause,
      });
    }
    throw error;
  }
}

/** Returns only if this program can use the database. It writes nothing. */
export async function checkSchema(db: Queryable): Promise<void> {
  const format = await storedFormat(db);
  if (format !== FORMAT) throw wrongFormat(format);
}

export function wrongFormat(format: number): BelfryError {
  if (format === 0) {
    return new BelfryError('refused', 'This database is not set up for Belfry yet.', { remedy: 'set-up' });
  }
  const reason = `This database has format ${format}, and this version of Belfry uses format ${FORMAT}.`;
  if (format < FORMAT) return new BelfryError('refused', reason, { remedy: 'upgrade' });
  return new BelfryError('refused', `${reason} Upgrade Belfry on this machine.`);
}
