import type { PostgresServer } from '../../test/support/postgres.ts';
import { median } from '../figures.ts';

export interface Trial {
  server: PostgresServer;
  rounds: number;
  only: RegExp;
}

export type Part = (trial: Trial) => Promise<void>;

export async function elapsed(work: () => unknown): Promise<number> {
  const from = performance.now();
  await work();
  return performance.now() - from;
}

/** The median of each measure. They take turns, so that a busy moment falls on all alike. */
export async function interleaved(rounds: number, measures: (() => Promise<number>)[]): Promise<number[]> {
  const values = measures.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measures.entries()) values[index]?.push(await measure());
  }
  return values.map(median);
}

/** How many statements the server has run for one database since it was last asked, and the buffers that they read. */
export async function takeUsage(
  server: PostgresServer,
  database: string,
): Promise<{ calls: number; buffers: number }> {
  const oid = `(select oid from pg_database where datname = '${database}')`;
  const [usage] = await server.admin<{ calls: number; buffers: number }>(
    `select coalesce(sum(calls), 0)::bigint as calls, coalesce(sum(shared_blks_hit + shared_blks_read), 0)::bigint as buffers
     from pg_stat_statements where dbid = ${oid}`,
  );
  await server.admin(`select pg_stat_statements_reset(0, ${oid}, 0)`);
  return usage ?? { calls: 0, buffers: 0 };
}
