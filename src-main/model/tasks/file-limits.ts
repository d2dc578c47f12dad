/** What a task file, crontab or Task Scheduler export may hold. */
export const MOST_FILE_BYTES = 64 * 2 ** 20;
export const MOST_TASKS = 200_000;
export const DEEPEST_NESTING = 32;
export const MOST_ALIASES = 1_000_000;
export const MOST_LINES = 5_000_000;
/** Keys and list items, or XML elements and attributes. Reading one takes a few hundred bytes of memory. */
export const MOST_ENTRIES = 3_000_000;
/** In one task or step, or in a file's other sections together. */
export const MOST_ENTRIES_IN_ITEM = 500_000;
