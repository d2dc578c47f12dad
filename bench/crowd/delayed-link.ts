import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';

/** The same local database, with `delayMs` added each way. It has a thread of its own, so that it adds no more. */
export async function delayedLink(
  databaseUrl: string,
  delayMs: number,
): Promise<{ url: string; close(): Promise<unknown> }> {
  const url = new URL(databaseUrl);
  const thread = new Worker(new URL(import.meta.url), { workerData: { port: Number(url.port), delayMs } });
  [url.port] = await once(thread, 'message');
  thread.unref();
  return { url: url.href, close: () => thread.terminate() };
}

function forward(from: Socket, to: Socket, delayMs: number): void {
  from.on('data', (bytes) => setTimeout(() => to.write(bytes), delayMs));
  from.on('close', () => setTimeout(() => to.end(), delayMs));
  from.on('error', () => from.destroy());
}

if (!isMainThread) {
  const { port, delayMs } = workerData;
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ port, host: '127.0.0.1', noDelay: true });
    forward(client, server, delayMs);
    forward(server, client, delayMs);
  });
  proxy.listen(0, '127.0.0.1', () => parentPort?.postMessage((proxy.address() as AddressInfo).port));
}
