// A firm of 1,000 tasks and 100,000 runs beside one of 100,000 tasks and 10 million runs.
//   --keep FOLDER   keeps the databases (8 GB) there, and uses them again
//   --part LIST     some of queries, idle, start, window, bulk
//   --only PATTERN  only the queries or bulk steps that match
import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import setUp from '../test/support/global-setup.ts';
import { keptPostgres, startPostgres } from '../test/support/postgres.ts';
import { cleanUpNow } from '../test/support/scratch.ts';
import { bulk } from './wide/bulk.ts';
import { ensureFirm, FIRMS } from './wide/firm.ts';
import { idle } from './wide/idle.ts';
import { queries } from './wide/queries.ts';
import { start } from './wide/start.ts';
import type { Part } from './wide/trial.ts';
import { firstPaint } from './wide/window.ts';

const PARTS: Record<string, Part> = { queries, idle, start, window: firstPaint, bulk };
const SETTINGS = [
  "shared_buffers = '2GB'",
  "max_wal_size = '4GB'",
  "shared_preload_libraries = 'pg_stat_statements'",
  // History loads far faster when it need not be written twice.
  'wal_level = minimal',
  'max_wal_senders = 0',
];

const { values: options } = parseArgs({
  options: {
    keep: { type: 'string' },
    part: { type: 'string', default: Object.keys(PARTS).join() },
    only: { type: 'string', default: '' },
    rounds: { type: 'string', default: '9' },
  },
});
const parts = options.part.split(',').map((name) => {
  if (!PARTS[name])
    throw new Error(`There is no part "${name}". There are: ${Object.keys(PARTS).join(', ')}.`);
  return PARTS[name];
});

const tearDown = setUp();
try {
  const server = await (options.keep ? keptPostgres(options.keep, SETTINGS) : startPostgres(SETTINGS));
  await server.admin('create extension if not exists pg_stat_statements');
  if (options.part !== 'bulk')
    for (const [name, tasks] of Object.entries(FIRMS)) await ensureFirm(server, name, tasks);
  console.log(`${cpus().length} x ${cpus()[0]?.model}, Node ${process.versions.node}`);
  for (const part of parts) {
    console.log(`\nLoad average: ${loadavg()[0]?.toFixed(1)}\n`);
    await part({ server, rounds: Number(options.rounds), only: new RegExp(options.only, 'i') });
  }
} finally {
  await cleanUpNow();
  await tearDown();
}
