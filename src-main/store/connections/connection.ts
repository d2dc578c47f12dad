import type { Socket } from 'node:net';
import pg from 'pg';
import { columnValues } from './column-values.ts';

/** One connection to PostgreSQL, or to the embedded database's host. */
export class Connection extends pg.Client {
  constructor(config: pg.ClientConfig) {
    super({ ...config, types: columnValues, keepAlive: true, keepAliveInitialDelayMillis: 30_000 });
    // A failure also rejects the statement in progress, which is where it is handled.
    this.on('error', () => {});
  }

  /** pg calls this. PgBouncer keeps both settings for each client, where it would lose most others. */
  getStartupConf(): Record<string, string> {
    const usual = (pg.Client.prototype as Connection).getStartupConf.call(this);
    return { ...usual, DateStyle: 'ISO', TimeZone: 'UTC' };
  }

  get socket(): Socket {
    return this.connection.stream as Socket;
  }

  /** Makes an idle server say that it is ready, which costs it no statement. */
  ping(): void {
    this.connection.sync();
  }

  /** Drops the connection without waiting for a server that may never answer. */
  abandon(reason: string): void {
    this.socket.destroy(new Error(reason));
  }

  /** Says goodbye, without waiting for a reply. */
  leave(): void {
    void this.end();
    this.socket.destroySoon();
  }
}

/** Opens a connection, or leaves nothing open. */
export async function openConnection(config: pg.ClientConfig): Promise<Connection> {
  const connection = new Connection(config);
  try {
    await connection.connect();
    return connection;
  } catch (error) {
    connection.socket.destroy();
    throw error;
  }
}
