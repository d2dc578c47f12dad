import { BelfryError } from '../model/errors.ts';
import { call } from './call.ts';
import { connectionSettings } from './connection-settings.ts';
import type { Database } from './database.ts';
import { checkSchema } from './schema-format.ts';

export interface ConnectionReport {
  label: string;
  serverVersion: string;
  tls: 'verified' | 'unverified' | 'off';
  roundTripMs: number;
  /** All of that, in a sentence. */
  summary: string;
  /** Why Belfry cannot be used here, although the login worked. */
  problem: string | null;
}

const TLS_WORDS = {
  verified: 'over verified TLS',
  unverified: 'over TLS with no check of its certificate',
  off: 'without TLS',
};

export async function testConnection(db: Database, url: string): Promise<ConnectionReport> {
  const [server] = await db.query<{ version: string }>(
    `select split_part(current_setting('server_version'), ' ', 1) as version`,
  );
  const sent = performance.now();
  await db.query('select');
  const roundTripMs = Math.round((performance.now() - sent) * 10) / 10;
  const ssl = db.kind === 'shared' && connectionSettings(url).config.ssl;
  const tls = typeof ssl !== 'object' ? 'off' : ssl.rejectUnauthorized ? 'verified' : 'unverified';
  const serverVersion = server?.version ?? '';
  const summary = `Reached ${db.label}: PostgreSQL ${serverVersion}, ${TLS_WORDS[tls]}, ${roundTripMs} ms away.`;
  return { label: db.label, serverVersion, tls, roundTripMs, summary, problem: await problemOf(db) };
}

async function problemOf(db: Database): Promise<string | null> {
  try {
    await checkSchema(db);
    await call(db, 'pulse');
    return null;
  } catch (error) {
    if (!(error instanceof BelfryError) || error.kind === 'unreachable') throw error;
    return error.message;
  }
}
