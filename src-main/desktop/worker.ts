import { replyTo } from './replies.ts';
import { workerCalls } from './worker-calls.ts';
import type { WorkerMessage, WorkerRequest } from './worker-protocol.ts';

// The utility process. It holds the database connection and the Doer, so neither waits for the window.

const post = (message: WorkerMessage): void => process.parentPort.postMessage(message);
const calls = workerCalls(post);

process.parentPort.on('message', async ({ data }) => {
  const { id, name, input } = data as WorkerRequest;
  post({ id, reply: await replyTo(() => calls[name](input as never)) });
});

// Ctrl-C reaches the whole process group. The main process decides what it means.
process.on('SIGINT', () => {});
process.on('SIGTERM', () => {});
