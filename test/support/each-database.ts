import { describe } from 'vitest';
import type { DatabaseKind } from './database.ts';
import { hasPostgres } from './postgres.ts';

/** A suite that needs a PostgreSQL server. */
export function describeShared(name: string, suite: () => void): void {
  describe.skipIf(!hasPostgres())(name, suite);
}

/** The same suite on both kinds of database. A quick run leaves out the embedded one, which is slow to open. */
export function describeEachDatabase(name: string, suite: (kind: DatabaseKind) => void): void {
  describeShared(`${name} (shared)`, () => suite('shared'));
  if (process.env.MODE !== 'quick') describe(`${name} (embedded)`, () => suite('embedded'));
}
