export function localZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone;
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
