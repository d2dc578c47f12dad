import type { Connection } from './connection.ts';

interface Waiter {
  resolve(connection: Connection): void;
  reject(error: unknown): void;
}

/**
 * Lends connections, the most recently used first. Unlike pg's own pool, it lets a caller queue for as long
 * as slow statements take, and fails the whole queue as soon as the server proves to be away.
 */
export class ConnectionPool {
  readonly #connect: () => Promise<Connection>;
  readonly #size: number;
  readonly #open = new Set<Connection>();
  readonly #idle: Connection[] = [];
  readonly #waiting: Waiter[] = [];
  #opening = 0;
  #closed = false;

  constructor(connect: () => Promise<Connection>, size: number) {
    this.#connect = connect;
    this.#size = size;
  }

  borrow(): Connection | Promise<Connection> {
    if (this.#closed) throw new Error('the connection was closed');
    const connection = this.#idle.pop();
    connection?.socket.ref();
    return (
      connection ??
      new Promise((resolve, reject) => {
        this.#waiting.push({ resolve, reject });
        this.#grow();
      })
    );
  }

  giveBack(connection: Connection): void {
    if (!this.#open.has(connection)) return;
    const waiter = this.#waiting.shift();
    if (waiter) waiter.resolve(connection);
    else if (this.#closed) this.discard(connection);
    else {
      // An idle connection does not keep a program from ending.
      connection.socket.unref();
      this.#idle.push(connection);
    }
  }

  discard(connection: Connection): void {
    if (!this.#open.delete(connection)) return;
    if (this.#idle.includes(connection)) this.#idle.splice(this.#idle.indexOf(connection), 1);
    connection.leave();
    this.#grow();
  }

  /** Whatever broke one connection has probably broken those that lay idle beside it. */
  discardIdle(): void {
    for (const connection of [...this.#idle]) this.discard(connection);
  }

  /** Fails every statement in progress or in the queue. */
  abandon(reason: string): void {
    this.#failWaiting(new Error(reason));
    for (const connection of this.#open) connection.abandon(reason);
  }

  /** Statements already asked for still finish. */
  close(): void {
    this.#closed = true;
    this.discardIdle();
  }

  #grow(): void {
    while (this.#opening < this.#waiting.length && this.#open.size + this.#opening < this.#size) {
      this.#opening++;
      void this.#add();
    }
  }

  async #add(): Promise<void> {
    try {
      const connection = await this.#connect();
      connection.on('error', () => this.discard(connection));
      this.#open.add(connection);
      this.giveBack(connection);
    } catch (error) {
      // A server that is only short of connections can still serve the queue on those that are open.
      if (this.#open.size === 0) this.#failWaiting(error);
    } finally {
      this.#opening--;
    }
  }

  #failWaiting(error: unknown): void {
    for (const waiter of this.#waiting.splice(0)) waiter.reject(error);
  }
}
