import type { Problem } from '../model/errors.ts';
import { MOST_ENTRIES_IN_ITEM } from '../model/tasks/file-limits.ts';

/** Keys and list items at any depth, with aliases written out. It stops counting once it is past `most`. */
export function countEntries(value: unknown, most: number): number {
  if (typeof value !== 'object' || value === null) return 0;
  let count = 0;
  for (const item of Array.isArray(value) ? value : Object.values(value)) {
    count += 1 + countEntries(item, most - count - 1);
    if (count > most) break;
  }
  return count;
}

/** Checking an item makes a report for each wrong entry, so its size is checked first. */
export function itemSizeProblems(item: unknown): Problem[] {
  if (countEntries(item, MOST_ENTRIES_IN_ITEM) <= MOST_ENTRIES_IN_ITEM) return [];
  const limit = MOST_ENTRIES_IN_ITEM.toLocaleString('en-US');
  return [{ path: [], message: `This holds more than ${limit} keys and list items.` }];
}
