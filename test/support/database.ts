import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { openSharedDatabase } from '../../src-main/store/connections/shared-database.ts';
import { migrate } from '../../src-main/store/database/migrate.ts';
import type { Database } from '../../src-main/store/database.ts';
import { openDatabase } from '../../src-main/store/open-database.ts';
import { copyEmbeddedInto, signalHost } from './embedded.ts';
import { type PostgresServer, sharedPostgres } from './postgres.ts';
import { cleanUpLater, exclusively, runFolder, tempFolder } from './scratch.ts';

export type DatabaseKind = Database['kind'];

export interface TestDatabase {
  kind: DatabaseKind;
  /** Logged in as the schema's owner, who on a shared database is no superuser. */
  db: Database;
  /** For `--database`: a PostgreSQL URL, or `embedded`. */
  url: string;
  home: string;
  /** Creates a login with no rights, on a shared database. Its name starts with `prefix`. */
  createLogin(prefix?: string, password?: string): Promise<{ login: string; url: string; db: Database }>;
  /** Under vitest, this happens by itself after the file's last test. */
  close(): Promise<void>;
}

interface Options {
  /** False leaves out the schema. */
  migrated?: boolean;
  /** A server from `startPostgres`, in place of the one that all tests share. */
  server?: PostgresServer;
}

const TEMPLATE = 'belfry_template';

/** A fresh database, and a fresh home. */
export async function createTestDatabase(
  kind: DatabaseKind = 'shared',
  options: Options = {},
): Promise<TestDatabase> {
  const home = tempFolder('home');
  const name = uniqueName('test');
  const server = kind === 'shared' ? (options.server ?? (await sharedPostgres())) : undefined;
  if (server) await createOn(server, name, options);
  else await copyEmbeddedInto(home, options);
  // A server of its own may be crashed. Until a checkpoint, sequences copied from the template can fall back.
  await options.server?.admin('checkpoint');
  const url = server?.url(name, 'owner') ?? 'embedded';
  const db = await openDatabase({ url, home });
  const opened = [db];

  async function createLogin(prefix = 'login', password?: string): ReturnType<TestDatabase['createLogin']> {
    if (!server) throw new Error('The embedded database has no logins.');
    const login = uniqueName(prefix);
    await server.admin(
      `create role "${login}" login ${password ? `password '${password}' in role needs_password` : ''}`,
    );
    const own = openSharedDatabase(server.url(name, login), { password });
    opened.push(own);
    return { login, url: server.url(name, login), db: own };
  }

  async function close(): Promise<void> {
    if (opened.length === 0) return;
    for (const each of opened.splice(0)) await each.close();
    signalHost(home, 'SIGKILL');
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    if (!options.server) await server?.admin(`drop database if exists ${name} with (force)`);
  }

  cleanUpLater(close);
  return { kind, db, url, home, createLogin, close };
}

async function createOn(server: PostgresServer, name: string, { migrated = true }: Options): Promise<void> {
  if (migrated)
    await exclusively(join(runFolder(), `template-${server.port}.lock`), () => createTemplate(server));
  await server.admin(`create database ${name} owner owner template ${migrated ? TEMPLATE : 'template0'}`);
}

async function createTemplate(server: PostgresServer): Promise<void> {
  if ((await server.admin(`select from pg_database where datname = '${TEMPLATE}'`)).length > 0) return;
  const unfinished = uniqueName('template');
  await server.admin(`create database ${unfinished} owner owner`);
  const db = openSharedDatabase(server.url(unfinished, 'owner'));
  await migrate(db).finally(() => db.close());
  await server.admin(`alter database ${unfinished} rename to ${TEMPLATE}`);
}

function uniqueName(prefix: string): string {
  return `${prefix}_${randomBytes(5).toString('hex')}`;
}
