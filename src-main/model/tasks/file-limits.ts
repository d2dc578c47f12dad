/** What a task file, crontab or Task Scheduler export may hold. */
export const MOST_FILE_BYTES = 64 * 2 ** 20;
export const MOST_TASKS = 200_000;
export const DEEPEST_NESTING = 32;
export const MOST_ALIASES = 1_000_000;
