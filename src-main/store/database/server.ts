import type { Database } from '../database.ts';

// What any login may ask of PostgreSQL itself, with or without Belfry's schema.

export async function ping(db: Database): Promise<void> {
  await db.query('select');
}

export async function describeServer(db: Database): Promise<{ version: string; standby: boolean }> {
  const [server] = await db.query<{ version: string; standby: boolean }>(
    "select split_part(current_setting('server_version'), ' ', 1) as version, pg_is_in_recovery() as standby",
  );
  return server ?? { version: '', standby: false };
}

export async function readServerClock(db: Database): Promise<number> {
  const [server] = await db.query<{ now: string }>('select clock_timestamp() as now');
  return Date.parse(server?.now ?? '');
}

/** The settings that are off, and must be on for a commit to outlast a crash. */
export async function readUnsafeSettings(db: Database): Promise<string[]> {
  const off = await db.query<{ name: string }>(
    "select name from pg_catalog.pg_settings where name in ('fsync', 'synchronous_commit') and setting = 'off'",
  );
  return off.map(({ name }) => name);
}
