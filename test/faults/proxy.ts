import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { cleanUpLater } from '../support/scratch.ts';

/** PostgreSQL's ReadyForQuery outside a transaction: whatever came before it is committed. */
const COMMITTED = 'Z\0\0\0\x05I';

export interface Cut {
  /** The SQL function whose call is cut. */
  call: string;
  /**
   * before: the server never gets the call. after: it commits, and its answer is lost.
   * late: the caller loses the connection first, and the server gets the call `lateMs` afterwards.
   */
  when: 'before' | 'after' | 'late';
  /** For `after`: only an answer that matches is lost. */
  answer?: RegExp;
  lateMs?: number;
}

export type Proxy = Awaited<ReturnType<typeof startProxy>>;

/** A loopback TCP proxy between one Doer and PostgreSQL. */
export async function startProxy(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const port = Number(url.port);
  const sockets = new Set<Socket>();
  let state: 'open' | 'silent' | 'refusing' = 'open';
  let armed: (Cut & { made(): void }) | undefined;
  let held: (() => void)[] = [];

  /** Across a partition TCP loses nothing: it delivers everything late. */
  const deliver = (action: () => void) => (state === 'silent' ? held.push(action) : action());
  const keep = (socket: Socket) => {
    sockets.add(socket);
    return socket
      .setNoDelay()
      .on('error', () => {})
      .on('close', () => sockets.delete(socket));
  };
  const spring = () => {
    armed?.made();
    armed = undefined;
  };

  function link(client: Socket) {
    const server = keep(connect(port, '127.0.0.1'));
    let watched: { cut: Cut; answer: Buffer } | undefined;
    let isLate = false;
    let unanswered: Buffer | undefined;
    const fromClient = (bytes: Buffer) => {
      const cut = armed && bytes.includes(armed.call) ? armed : undefined;
      unanswered = bytes;
      if (isLate || !cut || cut.when === 'after') return void (isLate || server.write(bytes));
      spring();
      isLate = cut.when === 'late';
      if (isLate) setTimeout(() => server.end(bytes), cut.lateMs);
      else server.destroy();
      client.destroy();
    };
    const fromServer = (bytes: Buffer) => {
      // The call may have been made before the cut was asked for.
      if (armed?.when === 'after' && unanswered?.includes(armed.call))
        watched ??= { cut: armed, answer: Buffer.alloc(0) };
      unanswered = undefined;
      if (!watched) return void client.write(bytes);
      const { cut } = watched;
      const answer = Buffer.concat([watched.answer, bytes]);
      const text = answer.toString('latin1');
      watched = text.endsWith(COMMITTED) ? undefined : { cut, answer };
      if (watched) return;
      if (armed !== cut || cut.answer?.test(text) === false) return void client.write(answer);
      spring();
      client.destroy();
    };
    client.on('data', (bytes) => deliver(() => fromClient(bytes)));
    server.on('data', (bytes) => deliver(() => fromServer(bytes)));
    client.on('close', () => deliver(() => isLate || server.end()));
    server.on('close', () => deliver(() => client.end()));
  }

  const listener = createServer((client) => (state === 'refusing' ? client.destroy() : link(keep(client))));
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const dropAll = () => {
    for (const socket of sockets) socket.destroy();
  };
  cleanUpLater(() => {
    listener.close();
    dropAll();
  });
  url.port = String((listener.address() as AddressInfo).port);

  return {
    url: url.href,
    /** Cuts the next such call. Gives false if none came within `patienceMs`. */
    cut: (cut: Cut, patienceMs = 60_000) =>
      new Promise<boolean>((resolve) => {
        const timer = setTimeout(() => {
          armed = undefined;
          resolve(false);
        }, patienceMs);
        const made = () => {
          clearTimeout(timer);
          resolve(true);
        };
        armed = { ...cut, made };
      }),
    /** Nothing passes, and nothing is closed. */
    silence() {
      state = 'silent';
    },
    /** Closes every connection, and each new one. */
    refuse() {
      state = 'refusing';
      dropAll();
    },
    mend() {
      state = 'open';
      const late = held;
      held = [];
      for (const action of late) action();
    },
  };
}
