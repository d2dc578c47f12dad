import {
  CamelCasePlugin,
  type CompiledQuery,
  type DatabaseConnection,
  type Driver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
} from 'kysely';
import type { Views } from './catalog/types.ts';
import type { Queryable } from './database.ts';

const readers = new WeakMap<Queryable, Kysely<Views>>();

/** Typed queries on the schema's views. Names are in camelCase; the contents of JSON values are untouched. */
export function read(db: Queryable): Kysely<Views> {
  const reader = readers.get(db) ?? createReader(db);
  readers.set(db, reader);
  return reader;
}

function createReader(db: Queryable): Kysely<Views> {
  return new Kysely<Views>({
    dialect: {
      createAdapter: () => new PostgresAdapter(),
      createDriver: () => driverOn(db),
      createIntrospector: (kysely) => new PostgresIntrospector(kysely),
      createQueryCompiler: () => new PostgresQueryCompiler(),
    },
    plugins: [new CamelCasePlugin({ maintainNestedObjectKeys: true })],
  }).withSchema('belfry');
}

function driverOn(db: Queryable): Driver {
  const nothing = async (): Promise<void> => {};
  const unsupported = (): never => {
    throw new Error('read() runs single statements only.');
  };
  const connection: DatabaseConnection = {
    executeQuery: async <Row>({ sql, parameters }: CompiledQuery) => ({
      rows: await db.query<Row>(sql, parameters),
    }),
    streamQuery: unsupported,
  };
  return {
    init: nothing,
    acquireConnection: async () => connection,
    releaseConnection: nothing,
    beginTransaction: unsupported,
    commitTransaction: unsupported,
    rollbackTransaction: unsupported,
    destroy: nothing,
  };
}
