import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { cleanUpLater } from './scratch.ts';

export interface Relay {
  /** The same database, reached through the relay. */
  url: string;
  /** Drops all traffic without closing anything, as a pulled cable does. */
  cut(): void;
  /** New connections work again. Those that were cut stay silent. */
  mend(): void;
}

export async function startRelay(databaseUrl: string): Promise<Relay> {
  const url = new URL(databaseUrl);
  const port = Number(url.port);
  const sockets = new Set<Socket>();
  let isCut = false;
  const keep = (socket: Socket): Socket => {
    sockets.add(socket);
    return socket.on('error', () => socket.destroy()).on('close', () => sockets.delete(socket));
  };
  const server = createServer((client) => {
    keep(client);
    if (!isCut) client.pipe(keep(connect(port, '127.0.0.1'))).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUpLater(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  url.port = String((server.address() as AddressInfo).port);
  return {
    url: url.href,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.unpipe();
    },
    mend() {
      isCut = false;
    },
  };
}
