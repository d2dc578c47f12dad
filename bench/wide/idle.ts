// What a Doer with nothing to do costs.
import { setTimeout as delay } from 'node:timers/promises';
import { durationMs } from '../../src-main/model/duration.ts';
import { DEFAULT_HEARTBEAT } from '../../src-main/model/settings.ts';
import { tempFolder } from '../../test/support/scratch.ts';
import { until } from '../../test/support/until.ts';
import { startDoerProcess } from '../contenders/belfry.ts';
import { figure, memoryOf, printTable } from '../figures.ts';
import { FIRMS } from './firm.ts';
import { type Trial, takeUsage } from './trial.ts';

const WATCHED_MS = 20_000;
const HEARTBEATS = WATCHED_MS / durationMs(DEFAULT_HEARTBEAT);

export async function idle({ server }: Trial): Promise<void> {
  const start = (firm: string) => startDoerProcess({ url: server.url(firm), home: tempFolder('home') });
  const rows = Object.keys(FIRMS).map(async (firm) => {
    // A kept database has times to account for first.
    const first = await start(firm);
    const behind =
      'select from belfry.plans where stale or plan_at < now() union all select from belfry.live_runs limit 1';
    await until(async () => (await delay(500, server.admin(behind, firm))).length === 0, {
      timeoutMs: 600_000,
    });
    await first.stop();

    const doer = await start(firm);
    await delay(3000);
    await takeUsage(server, firm);
    await delay(WATCHED_MS);
    const { calls, buffers } = await takeUsage(server, firm);
    const memory = memoryOf(doer.pid);
    await doer.stop();
    return [firm, ...[calls / HEARTBEATS, buffers / HEARTBEATS, memory].map(figure)];
  });
  printTable(
    ['Idle Doer', 'Queries per heartbeat', 'Buffers per heartbeat', 'Memory (MB)'],
    await Promise.all(rows),
  );
  console.log('\nThe count includes a `select 1` every 5 seconds, which tests the connection that listens.');
}
