import { isUnreachable } from '../../model/errors.ts';
import type { Database, Listener, Transaction } from '../database.ts';
import type { Connection } from './connection.ts';
import { ConnectionPool } from './connection-pool.ts';
import { databaseError, sqlStateOf } from './database-errors.ts';
import { keepListening } from './listening.ts';
import type { SilenceWatch } from './silence-watch.ts';

export interface DatabaseSource extends Pick<Database, 'kind' | 'label' | 'link'> {
  poolSize: number;
  connect(): Promise<Connection>;
  /** For a server across a network, which can vanish without closing its connections. */
  watch?: SilenceWatch;
}

const LISTENER_CHECK_MS = 5000;
const DEADLOCK = '40P01';
const MOST_TRIES = 3;

/** A `Database` on anything that speaks PostgreSQL's protocol. It keeps no state in any session. */
export function pooledDatabase({ kind, label, link, poolSize, connect, watch }: DatabaseSource): Database {
  const pool = new ConnectionPool(connect, poolSize);
  const listeners = new Set<() => void>();
  const name = kind === 'embedded' ? 'the embedded database' : `the database ${label}`;

  async function borrow(): Promise<Connection> {
    try {
      return await pool.borrow();
    } catch (error) {
      throw databaseError(error, name);
    }
  }

  async function run<Row>(connection: Connection, text: string, values?: readonly unknown[]): Promise<Row[]> {
    watch?.began(connection, text, pool);
    try {
      return (await connection.query(text, values as unknown[])).rows;
    } catch (cause) {
      const error = databaseError(cause, name);
      if (isUnreachable(error)) {
        // After a failover, only a new connection finds the new primary.
        pool.discardIdle();
        pool.discard(connection);
      }
      throw error;
    } finally {
      watch?.ended(connection);
    }
  }

  async function query<Row>(text: string, values?: readonly unknown[]): Promise<Row[]> {
    for (let tries = 1; ; tries++) {
      const connection = await borrow();
      try {
        return await run<Row>(connection, text, values);
      } catch (error) {
        // The loser of a deadlock was rolled back whole, so it is safe to repeat.
        if (sqlStateOf(error) !== DEADLOCK || tries === MOST_TRIES) throw error;
      } finally {
        pool.giveBack(connection);
      }
    }
  }

  async function transaction<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    const connection = await borrow();
    try {
      await run(connection, 'begin');
      const result = await work({
        query: (text, values) => run(connection, text, values),
        script: async (text) => void (await run(connection, text)),
      });
      await run(connection, 'commit');
      return result;
    } catch (error) {
      await run(connection, 'rollback').catch(() => pool.discard(connection));
      throw error;
    } finally {
      pool.giveBack(connection);
    }
  }

  function listen(channel: string, listener: Listener): () => void {
    const stop = keepListening(connect, channel, listener, watch && LISTENER_CHECK_MS);
    listeners.add(stop);
    return () => {
      if (listeners.delete(stop)) stop();
    };
  }

  async function close(): Promise<void> {
    for (const stop of listeners) stop();
    listeners.clear();
    pool.close();
  }

  return { kind, label, link, query, transaction, listen, close };
}
