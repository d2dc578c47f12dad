// What a Doer with nothing to do costs: a new one, and one that has just planned every task.
import { setTimeout as delay } from 'node:timers/promises';
import { DEFAULT_HEARTBEAT } from '../../src-main/model/settings/settings.ts';
import { durationMs } from '../../src-main/model/time/duration.ts';
import { tempFolder } from '../../test/support/scratch.ts';
import { until } from '../../test/support/until.ts';
import { startDoerProcess } from '../contenders/belfry.ts';
import { figure, memoryOf, printTable } from '../figures.ts';
import { FIRMS } from './firm.ts';
import { type Trial, takeUsage } from './trial.ts';

const WATCHED_MS = 20_000;
const HEARTBEATS = WATCHED_MS / durationMs(DEFAULT_HEARTBEAT);
const WORK_LEFT =
  'select from belfry.plans where stale or plan_at < now() union all select from belfry.live_runs limit 1';

export async function idle({ server }: Trial): Promise<void> {
  async function watch(firm: string, history: string): Promise<string[]> {
    const doer = await startDoerProcess({ url: server.url(firm), home: tempFolder('home') });
    await until(async () => (await delay(500, server.admin(WORK_LEFT, firm))).length === 0, {
      timeoutMs: 600_000,
    });
    await delay(3000);
    await takeUsage(server, firm);
    await delay(WATCHED_MS);
    const { calls, buffers } = await takeUsage(server, firm);
    const memory = memoryOf(doer.pid);
    await doer.stop();
    return [`${firm}, ${history}`, ...[calls / HEARTBEATS, buffers / HEARTBEATS, memory].map(figure)];
  }

  const rows = Object.keys(FIRMS).map(async (firm) => {
    await server.admin('update belfry.plans set stale = true', firm);
    const worked = await watch(firm, 'after planning every task');
    await server.admin('vacuum analyze belfry.plans', firm);
    return [await watch(firm, 'new'), worked];
  });
  printTable(
    ['Idle Doer', 'Queries per heartbeat', 'Buffers per heartbeat', 'Memory (MB)'],
    (await Promise.all(rows)).flat(),
  );
  console.log('\nThe count includes any run of the five-minute backlog check.');
}
