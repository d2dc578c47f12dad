import type { Database } from '../../src-main/store/database.ts';
import { dumpTables } from './dump-tables.ts';
import { generateTypes } from './generate-types.ts';

/** The text of each generated file, by its path. It is the same on every version of PostgreSQL. */
export function describeCatalog(db: Database): Promise<Record<string, string>> {
  return db.transaction(async (transaction) => {
    // PostgreSQL leaves out the schema of any name that is on the path.
    await transaction.script('set local search_path = belfry');
    return {
      'src-main/store/catalog/generated.ts': await generateTypes(transaction),
      'db/tables.sql': await dumpTables(transaction),
    };
  });
}
