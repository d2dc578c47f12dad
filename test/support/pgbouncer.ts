import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSharedDatabase } from '../../src-main/store/connections/shared-database.ts';
import { freePort, giveToServerUser, serverUser } from './postgres.ts';
import { requireProgram } from './programs.ts';
import { cleanUpLater, tempFolder } from './scratch.ts';
import { until } from './until.ts';

export function pgBouncerProgram(): string | undefined {
  return requireProgram('pgbouncer', 'apt-get install pgbouncer');
}

/** Gives the URL of the same database through PgBouncer in transaction mode. */
export async function startPgBouncer(databaseUrl: string): Promise<string> {
  const url = new URL(databaseUrl);
  const folder = tempFolder('pgbouncer');
  const port = await freePort();
  const settings = `[databases]
* = host=127.0.0.1 port=${url.port} user=${url.username}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
`;
  writeFileSync(join(folder, 'pgbouncer.ini'), settings);
  giveToServerUser(folder);
  const child = spawn(pgBouncerProgram() ?? '', ['pgbouncer.ini'], {
    cwd: folder,
    stdio: 'ignore',
    ...serverUser(),
  });
  cleanUpLater(() => child.kill('SIGKILL'));
  url.port = String(port);
  const db = openSharedDatabase(url.href);
  await until(() => db.query('select 1')).finally(() => db.close());
  return url.href;
}
