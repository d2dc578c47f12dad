import { readFileSync } from 'node:fs';
import { readBackup } from '../../src-main/store/database/backup/backup-file.ts';
import { listTables } from '../../src-main/store/database/backup/catalog.ts';
import type { Database } from '../../src-main/store/database.ts';

const FIXTURE = 'test/fixtures/formats/format-1';

/** Gives an empty database the released tables and code of format 1, and the rows of that format's backup. */
export function installReleasedFormat(db: Database) {
  return db.transaction(async (transaction) => {
    await transaction.script(readFileSync(`${FIXTURE}.sql`, 'utf8').replaceAll(/^(begin|commit);$/gm, ''));
    const tables = await listTables(transaction);
    const forEachTable = (statement) =>
      transaction.script(tables.map(({ name }) => statement(name)).join(';'));
    const inserts: string[] = [];
    const values: string[] = [];
    let table = { name: '', columns: [''] };
    for await (const part of readBackup(`${FIXTURE}.backup`)) {
      if (part.kind === 'table') table = part;
      else if (part.kind === 'rows') {
        const { columns } = tables.find(({ name }) => name === table.name);
        const fields = table.columns.map(
          (column, index) => `(line ->> ${index})::${columns.find(({ name }) => name === column).type}`,
        );
        values.push(JSON.stringify(part.rows));
        inserts.push(`part${values.length} as (
          insert into ${table.name} ("${table.columns.join('", "')}") overriding system value
          select ${fields} from jsonb_array_elements($${values.length}::jsonb) line)`);
      } else if (part.kind === 'sequences') {
        const sequences = JSON.stringify(part.values);
        await transaction.query('select setval(key, value::bigint) from jsonb_each_text($1::jsonb)', [
          sequences,
        ]);
      }
    }
    await transaction.script('set constraints all immediate');
    await forEachTable((name) => `alter table ${name} disable trigger user`);
    await transaction.script(`truncate ${tables.map(({ name }) => name)}`);
    // In one statement, foreign keys are checked after the last row.
    await transaction.query(`with ${inserts} select`, values);
    await forEachTable((name) => `alter table ${name} enable trigger user`);
  });
}
