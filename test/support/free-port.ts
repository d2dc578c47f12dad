import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { tryLock } from 'fs-native-extensions';
import { CACHE } from './scratch.ts';

/** Below the ports that systems hand out, one of which could be taken while a test has its server stopped. */
const [FIRST_PORT, END_PORT] = [20_000, 24_000];

/** A port on loopback that nothing listens on, and that no other test gets while this process lives. */
export async function freePort(): Promise<number> {
  const locks = join(CACHE, 'ports');
  mkdirSync(locks, { recursive: true });
  for (let tries = 0; tries < 100; tries++) {
    const port = randomInt(FIRST_PORT, END_PORT);
    const lock = openSync(join(locks, `${port}`), 'a');
    if (tryLock(lock) && (await canListenOn(port))) return port;
    closeSync(lock);
  }
  throw new Error(`Found no free port from ${FIRST_PORT} to ${END_PORT}.`);
}

async function canListenOn(port: number): Promise<boolean> {
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch {
    return false;
  }
  await once(server.close(), 'close');
  return true;
}
