import { expect } from '@playwright/test';
import type { Operations } from '../../../src-main/operations/table.ts';

/** A job that runs some JavaScript, on any system. */
export function script(source: string, ...args: string[]) {
  return { command: [process.execPath, '-e', source, ...args] };
}

/** A job that prints `text`, and ends when `gate` exists. */
export function heldUntil(gate: string, text = 'holding') {
  return script(
    `console.log(process.argv[2]);
     setInterval(() => require('fs').existsSync(process.argv[1]) && process.exit(0), 50)`,
    gate,
    text,
  );
}

export async function saveTasks(api: Operations, ...tasks: object[]) {
  await api.files.apply({
    file: { name: 'tasks.json', bytes: new TextEncoder().encode(JSON.stringify({ tasks })) },
  });
}

/** Asks for a run, and waits until it has this status. */
export async function runUntil(api: Operations, task: string, status: string) {
  const { id } = (await api.runs.request({ task })).run;
  await expect.poll(async () => (await api.runs.get({ id })).status).toBe(status);
  return id;
}
