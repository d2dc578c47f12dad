import type { Connection } from './connection.ts';
import type { ConnectionPool } from './connection-pool.ts';
import { sqlStateOf } from './database-errors.ts';

const CHECK_EVERY_MS = 1000;
const QUIET_CHECKS = 3;
const PROBE_TIMEOUT_MS = 5000;
const SILENT = 'the server stopped answering';

/** Statements are matched by their text, since PgBouncer hides which server process has them. */
const STATEMENTS_AT_WORK = `
  select query from pg_catalog.pg_stat_activity
  where usename = session_user and datname = current_database() and state not like 'idle%'`;

interface Statement {
  text: string;
  bytesRead: number;
  quietChecks: number;
  /** The last probe did not find the server working on it. */
  missing: boolean;
}

/**
 * Tells a slow statement from a dead link, which TCP alone takes many minutes to do. When a statement has
 * been quiet for a while, a new connection asks the server whether it is still working on it.
 */
export class SilenceWatch {
  readonly #connect: (timeoutMs: number) => Promise<Connection>;
  readonly #statements = new Map<Connection, Statement>();
  #timer: NodeJS.Timeout | undefined;

  constructor(connect: (timeoutMs: number) => Promise<Connection>) {
    this.#connect = connect;
  }

  began(connection: Connection, text: string, pool: ConnectionPool): void {
    this.#statements.set(connection, { text, bytesRead: -1, quietChecks: 0, missing: false });
    this.#timer ??= setTimeout(() => this.#check(pool), CHECK_EVERY_MS).unref();
  }

  ended(connection: Connection): void {
    this.#statements.delete(connection);
  }

  async #check(pool: ConnectionPool): Promise<void> {
    for (const [{ socket }, statement] of this.#statements) {
      statement.quietChecks = socket.bytesRead === statement.bytesRead ? statement.quietChecks + 1 : 0;
      statement.bytesRead = socket.bytesRead;
    }
    if (this.#quiet().length > 0) await this.#probe(pool);
    if (this.#statements.size > 0) this.#timer?.refresh();
    else this.#timer = undefined;
  }

  #quiet(): [Connection, Statement][] {
    return [...this.#statements].filter(
      ([{ socket }, { quietChecks, bytesRead }]) =>
        quietChecks >= QUIET_CHECKS && socket.bytesRead === bytesRead,
    );
  }

  async #probe(pool: ConnectionPool): Promise<void> {
    try {
      const atWork = await this.#statementsAtWork();
      for (const [connection, statement] of this.#quiet()) {
        const missing = !atWork.some((start) => statement.text.startsWith(start));
        // Once is not enough: the answer may have been on its way.
        if (missing && statement.missing) connection.abandon(SILENT);
        statement.missing = missing;
        if (!missing) statement.quietChecks = 0;
      }
    } catch (error) {
      // A refusal, such as "too many connections", is still an answer.
      if (sqlStateOf(error) === undefined && this.#quiet().length > 0) pool.abandon(SILENT);
    }
  }

  /** The server keeps only the start of each text. */
  async #statementsAtWork(): Promise<string[]> {
    const probe = await this.#connect(PROBE_TIMEOUT_MS);
    const timeout = setTimeout(() => probe.abandon(SILENT), PROBE_TIMEOUT_MS);
    try {
      const { rows } = await probe.query<{ query: string }>(STATEMENTS_AT_WORK);
      return rows.map((row) => row.query);
    } finally {
      clearTimeout(timeout);
      probe.leave();
    }
  }
}
