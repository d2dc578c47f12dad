import { appendFileSync, writeFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { tempFolder } from '../support/scratch.ts';
import { until } from '../support/until.ts';
import { jobRunnerForTests, requestFor } from './harness.ts';

const { run, start, runner, host } = jobRunnerForTests();
afterEach(() => vi.useRealTimers());
const DAY = 86_400_000;

test('wait: 0s has ended by the time start returns', () => {
  const ended = vi.fn();
  const before = host.now();
  const job = runner.start(requestFor({ wait: '0s' }), { changed() {}, ended });
  expect(ended.mock.calls).toEqual([[job, { status: 'done' }]]);
  expect(job.enteredAt).toBeGreaterThanOrEqual(before);
});

test('a wait longer than a Node timer holds ends then, not at once', async () => {
  vi.useFakeTimers();
  const ended = vi.fn();
  start({ wait: '31d' }).ended.then(ended);
  await vi.advanceTimersByTimeAsync(31 * DAY - 1);
  expect(ended).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(ended).toHaveBeenCalledWith(expect.objectContaining({ status: 'done' }));
});

test.each([{ wait: '1d' }, { waitForFile: '/no/such' }])('%j can be killed', async (job) => {
  const { running, ended } = start(job);
  await until(() => running.enteredAt);
  running.kill();
  expect((await ended).status).toBe('killed');
});

test('waitForFile ends once the file has come', async () => {
  const folder = tempFolder();
  const job = start({ waitForFile: `${folder}/\${BELFRY_BUSINESS_DATE}.csv`, stableFor: '100ms' });
  await job.printed('Waiting');
  writeFileSync(`${folder}/2030-03-31.csv`, 'four');
  expect(await job.ended).toMatchObject({ status: 'done', report: { metrics: { bytes: 4 } } });
});

test('at its time limit, waitForFile says whether the file is absent or still growing', async () => {
  const path = `${tempFolder()}/feed`;
  expect((await run({ waitForFile: path, timeout: '100ms' })).message).toBe(
    `After 100ms, there is still no ${path}.`,
  );
  writeFileSync(path, '');
  const growing = setInterval(() => appendFileSync(path, 'x'), 1);
  const { message } = await run({ waitForFile: path, timeout: '600ms', stableFor: '200ms' });
  clearInterval(growing);
  expect(message).toMatch(/has not stayed unchanged for 200ms/);
});

test('shutdown asks its Doer to drain, and does not wait for that', async () => {
  for (const shutdown of [true, 'restart']) expect((await run({ shutdown })).status).toBe('done');
  expect(host.shutdown.mock.calls).toEqual([[{ restart: false }], [{ restart: true }]]);
});
