import { connect } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import pg from 'pg';
import { messageOf } from '../../model/errors.ts';
import type { SqlOptions } from '../../model/jobs/sql.ts';
import { isLocalHost } from '../../store/connections/connection-settings.ts';
import { urlPart } from '../encodings.ts';
import type { RunValueSource } from '../run-values.ts';
import { hostOf, serverError, serverUrl } from './run-remote.ts';

const CONNECT_WITHIN_MS = 30_000;
const CANCEL_REQUEST = 80_877_102;

interface ClientInternals {
  connectionParameters: { options?: string; replication?: string };
  processID: number;
  secretKey: number;
}

/** As for Belfry's own connection, a certificate is checked unless the URL says not to. */
function tlsOf(url: URL, ca: string | undefined): ConnectionOptions | false {
  const mode = url.searchParams.get('sslmode') ?? 'prefer';
  if (mode === 'disable' || (mode === 'prefer' && !ca && isLocalHost(hostOf(url)))) return false;
  if (mode === 'no-verify') return { rejectUnauthorized: false };
  if (mode === 'verify-ca') return { ca, checkServerIdentity: () => undefined };
  if (['prefer', 'require', 'verify-full'].includes(mode)) return { ca, host: hostOf(url) };
  throw new Error(`sslmode is disable, prefer, require, verify-ca, verify-full or no-verify, not "${mode}".`);
}

/**
 * Connects with the job's own login. Every setting is given, since the driver would otherwise fall back on the
 * Doer's PG* variables and .pgpass; and only TCP is used, since a local socket can log in as the Doer's OS user.
 */
export async function connectAsJob(job: SqlOptions, values: RunValueSource): Promise<pg.Client> {
  const url = serverUrl(values.text(job.url, urlPart), ['postgres', 'postgresql']);
  const unknown = [...url.searchParams.keys()].find((key) => key !== 'sslmode');
  if (unknown) throw new Error(`The URL of an sql job takes sslmode, and not ${unknown}.`);
  const user = values.text(job.user) ?? decodeURIComponent(url.username);
  if (!user) throw new Error('The job needs a login of its own. Name it in "user" or in the URL.');
  const password = values.literal(job.password) ?? decodeURIComponent(url.password);
  const client = new pg.Client({
    host: hostOf(url),
    port: Number(url.port || 5432),
    database: decodeURIComponent(url.pathname.slice(1)) || user,
    user,
    password: async () =>
      password || Promise.reject(new Error(`it asks for the password of ${user}, and the job has none.`)),
    ssl: tlsOf(url, values.literal(job.ca)),
    application_name: 'Belfry job',
    connectionTimeoutMillis: CONNECT_WITHIN_MS,
    keepAlive: true,
  });
  Object.assign((client as unknown as ClientInternals).connectionParameters, {
    options: undefined,
    replication: undefined,
  });
  // A broken connection also fails the statement in progress, which reports it.
  client.on('error', () => {});
  try {
    await client.connect();
    return client;
  } catch (error) {
    void client.end();
    const noTls = /does not support SSL/.test(messageOf(error));
    throw serverError(
      url.host,
      noTls
        ? new Error('it does not offer TLS. To connect without, add ?sslmode=disable to the URL.')
        : error,
    );
  }
}

/** Asks the server to cancel the statement in progress, as Ctrl-C does in psql, and then hangs up. */
export function cancelAndClose(client: pg.Client): void {
  const { processID, secretKey } = client as unknown as ClientInternals;
  const request = Buffer.alloc(16);
  for (const [index, word] of [request.length, CANCEL_REQUEST, processID, secretKey].entries())
    request.writeInt32BE(word, 4 * index);
  const socket = connect({ host: client.host, port: client.port, timeout: 2000 });
  socket
    .on('timeout', () => socket.destroy())
    .on('error', () => {})
    .on('close', () => void client.end());
  socket.resume().write(request);
}
