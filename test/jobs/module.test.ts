// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a job names a run value

import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/scratch.ts';
import { jobRunnerForTests, NEVER_MS } from './harness.ts';

const { run, start } = jobRunnerForTests({ graceMs: NEVER_MS });

test('a function runs in its own process, with arguments, run values and ways to report', async () => {
  const cwd = tempFolder();
  writeFileSync(`${cwd}/rate.mjs`, 'export const rate = 3;');
  writeFileSync(
    `${cwd}/job.mjs`,
    `import { rate } from './rate.mjs';
    export async function post(context) {
      process.stdout.write('no newline');
      context.progress(1, 2, 'Posting');
      context.metric('rows', context.arguments.count * rate);
      context.comment(context.arguments.day + '\\n::belfry idle');
      context.item(context.run.plannedAt);
      setInterval(() => {}, 1000);
      return [context.arguments.key === 'hunter2', process.pid === ${process.pid}].join();
    }`,
  );
  const module = {
    path: 'job.mjs',
    export: 'post',
    cwd,
    arguments: { count: 2, day: '${BELFRY_BUSINESS_DATE}', key: { secret: 'key' } },
  };
  const { status, output, report } = await run({ module }, { secrets: { key: 'hunter2' } });
  expect([status, output]).toEqual(['done', 'no newline\ntrue,false\n']);
  expect(report).toEqual({
    progress: expect.objectContaining({ done: 1, total: 2, text: 'Posting' }),
    metrics: { rows: 6 },
    comment: '2030-03-31 ::belfry idle',
    items: ['2030-03-29T18:00:00.000Z'],
  });
});

test.each(['export default (context) => context.idle()', 'module.exports = (context) => context.idle()'])(
  'source kept in the task runs: %s',
  async (source) => {
    expect(await run({ module: { source } })).toMatchObject({
      status: 'done',
      output: '',
      report: { idle: true },
    });
  },
);

test.each([
  [
    { source: 'export default async () => { throw new Error("The book\\nis locked"); }' },
    'The book is locked',
  ],
  [
    { source: 'export default () => new Promise(() => setTimeout(() => { throw new Error("late"); }))' },
    'late',
  ],
  [
    { source: 'export default () => new Promise(() => {})' },
    'The function waits for something that can never happen.',
  ],
  [
    { source: 'export const a = () => {}', export: 'b' },
    'The module exports no function "b". It exports: a.',
  ],
  [{ path: '/no/such.js' }, 'There is no file /no/such.js.'],
])('a failure names its cause (%#)', async (module, message) => {
  expect(await run({ module })).toMatchObject({ status: 'error', message });
});

test('a kill aborts the signal, or ends a function that never looked at it', async () => {
  const forever = 'console.log("ready"); setInterval(() => {}, 1000);';
  const tidy = start({
    module: {
      source: `export default ({ signal }) => new Promise((done) => { signal.onabort = () => done('tidied'); ${forever} })`,
    },
  });
  const careless = start({ module: { source: `export default () => new Promise(() => { ${forever} })` } });
  for (const job of [tidy, careless]) await job.printed('ready').then(() => job.running.kill());
  expect(await tidy.ended).toMatchObject({ status: 'killed', output: 'ready\ntidied\n' });
  expect((await careless.ended).status).toBe('killed');
});
