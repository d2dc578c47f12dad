import type { Queryable } from './database.ts';

/**
 * Calls a function of the schema, and gives the one value that it returns. Plain objects are sent as JSON,
 * arrays as SQL arrays, and `undefined` as null.
 */
export async function call<Result = void>(db: Queryable, name: string, ...args: unknown[]): Promise<Result> {
  if (!/^[a-z_][a-z0-9_]*$/.test(name)) throw new Error(`"${name}" is not the name of a SQL function.`);
  const parameters = args.map((_, index) => `$${index + 1}`).join(', ');
  const rows = await db.query<{ result: Result }>(`select belfry.${name}(${parameters}) as result`, args);
  return rows[0]?.result as Result;
}

/** Sends an array, or a lone string or number, as JSON. */
export function json(value: unknown): string | undefined {
  return JSON.stringify(value);
}
