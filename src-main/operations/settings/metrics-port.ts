import { once } from 'node:events';
import { createServer } from 'node:net';
import { hostname } from 'node:os';
import { readListenAddress } from '../../model/alarms/notice-settings.ts';
import { messageOf } from '../../model/errors.ts';
import type { Settings } from '../../model/settings/settings.ts';
import type { Database } from '../../store/database.ts';
import { readLiveDoers } from '../../store/doers/doers.ts';
import { readSettings } from '../../store/settings/settings.ts';

/**
 * Call it before the settings are saved: it tries a new metrics port, if this machine is a Doer's. A Doer on
 * any other raises an alert instead.
 */
export async function metricsPortWarnings(db: Database, { monitoring }: Settings): Promise<string[]> {
  const address = readListenAddress(String(monitoring?.metrics));
  if (!address) return [];
  const [stored, doers] = await Promise.all([readSettings(db), readLiveDoers(db)]);
  const isServed = readListenAddress(String(stored.monitoring?.metrics))?.port === address.port;
  const isDoersMachine = db.kind === 'embedded' || doers.some(({ host }) => host === hostname());
  if (isServed || !isDoersMachine) return [];
  const server = createServer().listen(address);
  try {
    await once(server, 'listening');
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const cause = isTaken ? 'the port is in use' : messageOf(error);
    return [`A Doer on this machine cannot serve metrics on ${monitoring?.metrics}: ${cause}.`];
  }
  await once(server.close(), 'close');
  return [];
}
