import type { Socket } from 'node:net';
import type { PGlite } from '@electric-sql/pglite';
import {
  isListen,
  leavesTransactionOpen,
  notificationsIn,
  queryMessage,
  RequestReader,
  WELCOME,
} from './wire-messages.ts';

/** How long a client may sit silent in a transaction while others wait, as when it is stopped by Ctrl-Z. */
const LONGEST_SILENCE_MS = 10_000;

interface Turn {
  client: Socket;
  request: Buffer;
}

/**
 * Shares PGlite's one session between connections, as PgBouncer does in transaction mode: requests take
 * turns, and a client that opens a transaction has the session to itself until that ends.
 */
export class SharedSession {
  readonly #pglite: PGlite;
  readonly #queue: Turn[] = [];
  readonly #listeners = new Set<Socket>();
  readonly #silence = setInterval(() => this.#dropSilentHolder(), LONGEST_SILENCE_MS).unref();
  #holder: Socket | undefined;

  constructor(pglite: PGlite) {
    this.#pglite = pglite;
  }

  get inTransaction(): boolean {
    return this.#holder !== undefined;
  }

  serve(client: Socket): void {
    const reader = new RequestReader();
    let greeted = false;
    client.on('data', (chunk) => {
      if (client === this.#holder) this.#silence.refresh();
      for (const request of reader.read(chunk)) {
        if (greeted) this.#queue.push({ client, request });
        else client.write(WELCOME);
        greeted = true;
      }
      this.#takeTurns();
    });
    client.on('close', () => {
      this.#listeners.delete(client);
      if (this.#holder !== client) return;
      this.#execute(queryMessage('rollback'));
      this.#holder = undefined;
      this.#takeTurns();
    });
  }

  #dropSilentHolder(): void {
    if (this.#queue.some(({ client }) => !client.destroyed)) this.#holder?.destroy();
  }

  #takeTurns(): void {
    for (;;) {
      const index = this.#queue.findIndex(({ client }) => client === (this.#holder ?? client));
      const [turn] = index < 0 ? [] : this.#queue.splice(index, 1);
      if (!turn) return;
      if (!turn.client.destroyed) this.#answer(turn);
    }
  }

  #answer({ client, request }: Turn): void {
    const answer = this.#execute(request);
    this.#holder = leavesTransactionOpen(answer) ? client : undefined;
    if (this.#holder) this.#silence.refresh();
    if (isListen(request)) this.#listeners.add(client);
    client.write(answer);
    // The session listens on everybody's channels, and each listener picks out its own.
    for (const notification of notificationsIn(answer)) {
      for (const listener of this.#listeners) if (listener !== client) listener.write(notification);
    }
  }

  #execute(request: Buffer): Buffer {
    const chunks: Buffer[] = [];
    // The work is done before this returns. Its promise is for file systems that save afterwards.
    void this.#pglite.execProtocolRawStream(request, {
      syncToFs: false,
      onRawData: (bytes) => chunks.push(Buffer.from(bytes)),
    });
    return Buffer.concat(chunks);
  }
}
