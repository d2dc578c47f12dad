import { BelfryError } from '../../model/errors.ts';
import type { Remedy } from '../../model/remedies.ts';
import { call } from '../call.ts';
import { checkSchema } from '../database/schema-format.ts';
import { describeServer, ping } from '../database/server.ts';
import type { Database } from '../database.ts';

export interface ConnectionReport {
  label: string;
  serverVersion: string;
  link: Database['link'];
  roundTripMs: number;
  /** All of that, in a sentence. */
  summary: string;
  /** Why Belfry cannot be used here, although the login worked. */
  problem: string | null;
  remedy?: Remedy;
}

const LINK_WORDS = {
  local: 'on this machine',
  'verified-tls': 'over verified TLS',
  'unverified-tls': 'over TLS with no check of its certificate',
  plain: 'without TLS',
};

export async function testConnection(db: Database): Promise<ConnectionReport> {
  const { version: serverVersion } = await describeServer(db);
  const sent = performance.now();
  await ping(db);
  const roundTripMs = Math.round((performance.now() - sent) * 10) / 10;
  const summary = `Reached ${db.label}: PostgreSQL ${serverVersion}, ${LINK_WORDS[db.link]}, ${roundTripMs} ms away.`;
  return {
    label: db.label,
    serverVersion,
    link: db.link,
    roundTripMs,
    summary,
    ...(await problemOf(db)),
  };
}

async function problemOf(db: Database): Promise<Pick<ConnectionReport, 'problem' | 'remedy'>> {
  try {
    await checkSchema(db);
    await call(db, 'pulse');
    return { problem: null };
  } catch (error) {
    if (!(error instanceof BelfryError) || error.kind === 'unreachable') throw error;
    return { problem: error.reason, remedy: error.remedy };
  }
}
