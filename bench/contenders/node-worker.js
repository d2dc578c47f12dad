// The worker process of graphile-worker or pg-boss. Sent a count, it answers when that many jobs have been entered.
import { execFile } from 'node:child_process';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';

const [peer, connectionString, command, ...commandArguments] = process.argv.slice(2);
let entered = [];
let wanted = Number.POSITIVE_INFINITY;

function note(time) {
  if (entered.push(time) >= wanted) answer();
}

function answer() {
  console.log(JSON.stringify(entered));
  [entered, wanted] = [[], Number.POSITIVE_INFINITY];
}

const jobs = {
  nothing: () => note(performance.timeOrigin + performance.now()),
  command: async () => note((await promisify(execFile)(command, commandArguments)).stdout),
};

if (peer === 'graphile-worker') {
  const { Logger, run } = await import('graphile-worker');
  // Its performance guide's settings, and a short poll, since a job planned ahead is found by polling.
  const worker = {
    connectionString,
    concurrentJobs: 24,
    maxPoolSize: 25,
    pollInterval: 10,
    localQueue: { size: 500 },
    completeJobBatchDelay: 0,
    failJobBatchDelay: 0,
  };
  await run({ taskList: jobs, logger: new Logger(() => () => {}), preset: { worker } });
} else {
  const { PgBoss } = await import('pg-boss');
  const boss = await new PgBoss({ connectionString, useListenNotify: true }).start();
  // Its shortest poll, with several workers so that one is never far off, and no pause while batches come full.
  const polling = {
    pollingIntervalSeconds: 0.5,
    notifyPollingIntervalSeconds: 0.5,
    burstWhenBatchFull: true,
  };
  for (const [queue, batchSize, job] of [
    ['nothing', 250, jobs.nothing],
    ['command', 12, jobs.command],
    ['flood', 250, () => {}],
  ]) {
    await boss.createQueue(queue, { notify: true });
    await boss.work(queue, { ...polling, batchSize, localConcurrency: 2 }, (batch) =>
      Promise.all(batch.map(job)).then(() => {}),
    );
  }
}

console.log('"ready"');
for await (const line of createInterface({ input: process.stdin })) {
  wanted = Number(line);
  if (entered.length >= wanted) answer();
}
