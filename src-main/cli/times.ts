export function localZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone || 'UTC';
}

/** `YYYY-MM-DD hh:mm:ss` in this machine's zone, or nothing for no time. */
export function localTime(time: string | null | undefined): string {
  if (!time) return '';
  const instant = new Date(time);
  const wallClock = new Date(instant.getTime() - instant.getTimezoneOffset() * 60_000);
  return wallClock.toISOString().slice(0, 19).replace('T', ' ');
}

/** The same with the zone's name, for a time that stands in a sentence. */
export function zonedTime(time: string | null | undefined): string {
  return time ? `${localTime(time)} (${localZone()})` : '';
}

/** Reads a time typed on the command line, in this machine's zone unless it has an offset, as RFC 3339. */
export async function typedTime(text: string | undefined): Promise<string | undefined> {
  if (text === undefined) return undefined;
  const { parseInstant } = await import('../model/time/time.ts');
  return new Date(parseInstant(text, localZone())).toISOString();
}

/** `85ms`, `4.2s`, `3m05s` or `2h10m`. */
export function formatElapsed(from: string, until: string): string {
  const ms = Math.max(0, Date.parse(until) - Date.parse(from));
  if (ms < 1000) return `${ms}ms`;
  if (ms < 60_000) return `${(Math.floor(ms / 100) / 10).toFixed(1)}s`;
  const [count, large, small] =
    ms < 3_600_000 ? [Math.floor(ms / 1000), 'm', 's'] : [Math.floor(ms / 60_000), 'h', 'm'];
  return `${Math.floor(count / 60)}${large}${String(count % 60).padStart(2, '0')}${small}`;
}
