// How planning and the forecast grow with the number of tasks:  npm run bench -- forecast
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from '../src-main/library/connect.ts';
import type { Schedule } from '../src-main/model/schedules/schedule.ts';
import { formatTimeOfDay } from '../src-main/model/time/time-of-day.ts';
import { createCalendars } from '../src-main/schedule/calendars.ts';
import { compileSchedule } from '../src-main/schedule/compile-schedule.ts';

const ZONES = ['America/New_York', 'Europe/London', 'Asia/Tokyo', 'UTC'];

/** No two are alike, so that no work is shared. */
function daily(index: number): Schedule {
  return { daily: { at: formatTimeOfDay(((index * 7) % 86_400) * 1000) }, timezone: ZONES[index % 4] };
}

function mixed(index: number): Schedule {
  const timezone = ZONES[Math.floor(index / 3) % 4];
  if (index % 3 === 0) return { ...daily(index / 3), onHoliday: 'next' };
  if (index % 3 === 1) return { cron: `${index % 60} ${index % 23} ${1 + (index % 28)} * *`, timezone };
  return { every: `${index}s`, start: '2030-01-01 00:00:00', timezone };
}

async function measure(label: string, work: () => Promise<number> | number): Promise<void> {
  const [cpuBefore, before] = [process.cpuUsage(), performance.now()];
  const count = await work();
  const { user, system } = process.cpuUsage(cpuBefore);
  const seconds = (ms: number): string => (ms / 1000).toFixed(2);
  const memory = Math.round(process.memoryUsage.rss() / 2 ** 20);
  console.log(
    `${label}: ${count} times, ${seconds(performance.now() - before)} s, ${seconds((user + system) / 1000)} s of CPU, ${memory} MB`,
  );
}

const home = mkdtempSync(join(tmpdir(), 'belfry-bench-'));
const belfry = await connect({ home, database: 'embedded' });
try {
  for (const count of [1000, 10_000]) {
    const tasks = Array.from({ length: count }, (_, index) => ({
      name: `task-${index}`,
      schedule: daily(index),
      job: { wait: '0s' },
    }));
    await belfry.files.apply({ file: { name: 'tasks.json', bytes: Buffer.from(JSON.stringify({ tasks })) } });
    await measure(`A year's forecast for ${count} daily tasks`, async () => {
      let [listed, after] = [0, undefined as { at: string; task: string } | undefined];
      do {
        const page = await belfry.forecast.list({
          from: '2090-01-01',
          until: '2091-01-01',
          limit: 5000,
          after,
        });
        [listed, after] = [listed + page.rows.length, page.next];
      } while (after);
      return listed;
    });
  }
} finally {
  await belfry.close();
  rmSync(home, { recursive: true, force: true, maxRetries: 20 });
}

const calendars = createCalendars([{ rules: [{ month: 1, day: 1 }] }]);
const schedules = Array.from({ length: 100_000 }, (_, index) => mixed(index));
const now = Date.parse('2030-06-01T12:00:00Z');
await measure(
  'Planning 100,000 mixed schedules',
  () => schedules.filter((each) => compileSchedule(each, calendars).next(now)).length,
);
