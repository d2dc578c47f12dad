import type { Operations } from '../operations/table.ts';

export interface Notice {
  title: string;
  body: string;
  /** What a click on it opens. */
  command: string;
}

const MOST_AT_ONCE = 3;
const MOST_READ = 100;

/**
 * Returns the function to call on each pulse. It gives the notices for alarms raised since the last call.
 * Those that were there at the first call are on screen already, and give none.
 */
export function watchAlarms(
  listAlarms: Operations['alarms']['list'],
): (changes: number) => Promise<Notice[]> {
  let newest: number | undefined;
  let seenChanges: number | undefined;
  let asking = false;

  return async (changes) => {
    if (asking || changes === seenChanges) return [];
    asking = true;
    try {
      const since = newest;
      const { rows } = await listAlarms({ newerThan: since, limit: since === undefined ? 1 : MOST_READ });
      [newest, seenChanges] = [rows[0]?.id ?? since ?? 0, changes];
      const fresh = since === undefined ? [] : rows.filter(({ state }) => state === 'open');
      if (fresh.length > MOST_AT_ONCE) {
        const title = `${fresh.length}${rows.length === MOST_READ ? ' or more' : ''} new alarms`;
        return [{ title, body: fresh[0]?.title ?? '', command: 'alarms' }];
      }
      return fresh.map(({ title, message, runId }) => ({
        title,
        body: message ?? '',
        command: runId ? `run:${runId}` : 'alarms',
      }));
    } finally {
      asking = false;
    }
  };
}
