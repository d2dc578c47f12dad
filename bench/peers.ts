// Belfry beside its peers: one PostgreSQL with fsync on, one Node, interleaved rounds, medians.
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { openDatabase } from '../src-main/store/open-database.ts';
import setUp from '../test/support/global-setup.ts';
import { startPostgres } from '../test/support/postgres.ts';
import { cleanUpNow, tempFolder } from '../test/support/scratch.ts';
import { COMMAND, type Contender, commandTime, type JobKind, now, type Running } from './contender.ts';
import { belfry } from './contenders/belfry.ts';
import { graphileWorker, pgBoss } from './contenders/node-peers.ts';
import { quartz } from './contenders/quartz.ts';
import { figure, median, percentile, printTable } from './figures.ts';

const CONTENDERS: Record<string, Contender> = {
  belfry,
  'graphile-worker': graphileWorker,
  'pg-boss': pgBoss,
  quartz,
  embedded: belfry,
};

async function lateness(running: Running, count: number, kind: JobKind): Promise<number> {
  const { plannedAt, enteredAt } = await running.burst(count, kind);
  return percentile(enteredAt, 0.99) - plannedAt;
}

async function medianOf(times: number, measure: () => Promise<number>): Promise<number> {
  const values = [];
  while (values.length < times) values.push(await measure());
  return median(values);
}

const WORKS: Record<
  string,
  [title: string, measure: (running: Running, name: string) => Promise<number | undefined>]
> = {
  one: ['One task, lateness (ms)', (running) => medianOf(3, () => lateness(running, 1, 'nothing'))],
  now: ['Run now, request to start, p50 (ms)', async ({ runNow }) => runNow && medianOf(100, runNow)],
  thousand: ['1,000 at one instant, p99 (ms)', (running) => lateness(running, 1000, 'nothing')],
  commands: [
    '1,000 commands at one instant, p99 (ms)',
    async (running, name) => (name === 'quartz' ? undefined : lateness(running, 1000, 'command')),
  ],
  'ten-thousand': ['10,000 at one instant, p99 (ms)', (running) => lateness(running, 10_000, 'nothing')],
  sustained: ['Runs finished and recorded per second', async ({ sustain }) => sustain?.()],
};

function xargs(): number {
  const from = now();
  const output = execFileSync('xargs', ['-P24', '-I{}', ...COMMAND], {
    input: 'x\n'.repeat(1000),
    encoding: 'utf8',
  });
  return percentile(output.trim().split('\n').map(commandTime), 0.99) - from;
}

const { values: options } = parseArgs({
  options: {
    rounds: { type: 'string', default: '5' },
    only: { type: 'string', default: Object.keys(CONTENDERS).join() },
    work: { type: 'string', default: Object.keys(WORKS).join() },
  },
});
const names = options.only.split(',');
const works = Object.entries(WORKS).filter(([work]) => options.work.split(',').includes(work));
const results = new Map<string, number[]>();
const note = (key: string, value: number | undefined) =>
  value !== undefined && results.set(key, [...(results.get(key) ?? []), value]);

const tearDown = setUp();
try {
  const server = await startPostgres(['fsync = on']);
  for (let round = 1; round <= Number(options.rounds); round++) {
    for (const name of names) {
      await server.admin('create database bench');
      const [url, home] = [name === 'embedded' ? 'embedded' : server.url('bench'), tempFolder('home')];
      const db = await openDatabase({ url, home });
      const running = await CONTENDERS[name]({ url, db, home });
      try {
        // Each gets the same chance to compile its code and fill its caches.
        await running.burst(1000, 'nothing');
        for (const [work, [, measure]] of works) {
          const value = await measure(running, name);
          note(`${work} ${name}`, value);
          if (value !== undefined) console.error(`round ${round}: ${name}, ${work}: ${figure(value)}`);
        }
      } finally {
        await running.stop();
        await db.close();
      }
      await server.admin('drop database bench with (force)');
    }
    note('xargs', xargs());
  }
  const [{ server_version: postgres }] = await server.admin('show server_version');
  console.log(
    `\n${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, PostgreSQL ${postgres}, medians of ${options.rounds} rounds\n`,
  );
  printTable(
    ['Work', ...names],
    works.map(([work, [title]]) => [
      title,
      ...names.map((name) => figure(median(results.get(`${work} ${name}`) ?? []))),
    ]),
  );
  console.log(
    `\nxargs -P24 starts the 1,000 commands in ${figure(median(results.get('xargs') ?? []))} ms (p99).`,
  );
} finally {
  await cleanUpNow();
  await tearDown();
}
