import { readdirSync, readFileSync } from 'node:fs';
import { BelfryError } from '../../model/errors.ts';
import type { Database, Queryable, Transaction } from '../database.ts';
import { packageFile } from '../package-files.ts';
import { FORMAT, LATER_FORMATS, wrongFormat } from './schema-format.ts';

export { checkSchema } from './schema-format.ts';

export interface Migration {
  /** 0 for a database that had no Belfry schema. */
  from: number;
  to: number;
}

interface Script {
  name: string;
  text: string;
}

const OLDEST_POSTGRES = 15;
const FINISH = 'db/finish.sql';

/** Keeps apart any two migrations or restores of one database. The key is "belfry" in ASCII. */
const LOCK = 'select pg_advisory_xact_lock(108187599729273);';

/** Brings the schema up to this program's format, all or nothing. It needs no superuser or extension. */
export function migrate(db: Database): Promise<Migration> {
  return db.transaction(async (transaction) => {
    const from = await lockSchema(transaction);
    await applyFormats(transaction, { from, to: FORMAT });
    return { from, to: FORMAT };
  });
}

/** Waits for any other change of the schema to end, and gives the format that it left. */
export async function lockSchema(transaction: Transaction): Promise<number> {
  await transaction.script(LOCK);
  await checkServer(transaction);
  const [found] = await transaction.query(
    `select from pg_catalog.pg_proc p join pg_catalog.pg_namespace n on n.oid = p.pronamespace
     where n.nspname = 'belfry' and p.proname = 'format'`,
  );
  const [row] = found ? await transaction.query<{ format: number }>('select belfry.format() as format') : [];
  const format = row?.format ?? 0;
  if (format > FORMAT) throw wrongFormat(format);
  return format;
}

export async function applyFormats(transaction: Transaction, migration: Migration): Promise<void> {
  for (const { name, text } of scriptsFor(migration)) {
    await transaction.script(text).catch((error: BelfryError) => {
      const message = `${error.message} Nothing was changed. (At ${name}${lineOf(error, text)}.)`;
      throw new BelfryError(error.kind, message, { cause: error.cause });
    });
  }
}

/** Sets the schema's grants again. Every migration ends with this. */
export function finishSchema(transaction: Transaction): Promise<void> {
  return transaction.script(readFileSync(packageFile(FINISH), 'utf8'));
}

/** What `migrate` would run, for a database administrator to read and run. */
export function migrationSql(from: number): string {
  const scripts = scriptsFor({ from, to: FORMAT }).map(({ name, text }) => `-- ${name}\n${text.trim()}`);
  if (scripts.length === 0) return `-- The database already has format ${FORMAT}.\n`;
  return `${['begin;', LOCK, ...scripts, 'commit;'].join('\n\n')}\n`;
}

function scriptsFor({ from, to }: Migration): Script[] {
  if (from >= to) return [];
  const first = readdirSync(packageFile('db', 'schema')).filter((name) => name.endsWith('.sql'));
  const formats = [
    first.sort().map((name) => `db/schema/${name}`),
    ...LATER_FORMATS.map((name) => [`db/migrations/${name}`]),
  ];
  const names = [...formats.slice(from, to).flat(), ...(to === FORMAT ? [FINISH] : [])];
  return [
    ...names.map((name) => ({ name, text: readFileSync(packageFile(name), 'utf8') })),
    { name: 'the format number', text: `update belfry.installation set format = ${to};` },
  ];
}

async function checkServer(db: Queryable): Promise<void> {
  const [server] = await db.query<{ version: number; encoding: string }>(
    `select current_setting('server_version_num')::int / 10000 as version,
            current_setting('server_encoding') as encoding`,
  );
  if (!server) return;
  if (server.version < OLDEST_POSTGRES) {
    const message = `Belfry needs PostgreSQL ${OLDEST_POSTGRES} or newer, and this server is ${server.version}.`;
    throw new BelfryError('refused', message);
  }
  if (server.encoding !== 'UTF8') {
    const advice = 'Make one with: createdb --encoding=UTF8 --template=template0 NAME';
    throw new BelfryError(
      'refused',
      `Belfry needs a UTF8 database, and this is ${server.encoding}. ${advice}`,
    );
  }
}

function lineOf(error: BelfryError, text: string): string {
  const position = Number((error.cause as { position?: string } | undefined)?.position);
  return position ? `:${text.slice(0, position).split('\n').length}` : '';
}
