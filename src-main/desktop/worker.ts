import { createBirpc } from 'birpc';
import { replyTo } from './replies.ts';
import { workerCalls } from './worker-calls.ts';
import type { MainCalls } from './worker-protocol.ts';

// The utility process. It holds the database connection and the Doer, so neither waits for the window.

const calls = workerCalls((event): void => void main.hear.asEvent(event));
const main = createBirpc<MainCalls, object>(calls, {
  post: (message) => process.parentPort.postMessage(message),
  on: (receive) => process.parentPort.on('message', ({ data }) => receive(data)),
  // A thrown error would lose its kind and problems on the way.
  resolver: (_name, call) => (input) => replyTo(() => call(input)),
});

// Ctrl-C reaches the whole process group. The main process decides what it means.
process.on('SIGINT', () => {});
process.on('SIGTERM', () => {});
