import { setTimeout as pause } from 'node:timers/promises';

/** Handles each item, slowly enough for a person to watch the progress. */
export async function workThrough(job, items, { doing, seconds }, handle) {
  const batch = Math.ceil(items.length / (seconds * 2));
  for (let done = 0; done < items.length; done += batch) {
    job.progress(done, items.length, doing);
    await pause(500);
    for (const item of items.slice(done, done + batch)) await handle(item);
  }
  job.progress(items.length, items.length, doing);
}

export const numbersTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
export const between = (least, most) => least + Math.floor(Math.random() * (most - least + 1));
export const money = (cents) => (cents / 100).toLocaleString('en', { minimumFractionDigits: 2 });
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
