import { DAY_MS } from './day.ts';
import { zoneNamed } from './zone.ts';

/** How far a zone's clocks are ahead of UTC: `offsets` has the one before each change, then the last. */
export interface ZoneOffsets {
  changes: number[];
  offsets: number[];
}

/** Enough for a database to go a year with no Doer. */
const REACH_MS = 400 * DAY_MS;

/** Each zone's offset in milliseconds, by name. One that this machine's zone data lacks is left out. */
export function offsetsAt(ms: number, names: string[]): Record<string, number> {
  const known = [...new Set(names)].filter(isKnownZone);
  return Object.fromEntries(known.map((name) => [name, zoneNamed(name).offsetAt(ms)]));
}

/** Undefined for a zone that this machine's zone data lacks. */
export function offsetsAround(ms: number, name: string): ZoneOffsets | undefined {
  if (!isKnownZone(name)) return undefined;
  const zone = zoneNamed(name);
  const [from, through] = [ms - REACH_MS, ms + REACH_MS];
  const changes: number[] = [];
  for (let at = zone.changeBetween(from, through); at !== undefined; at = zone.changeBetween(at, through))
    changes.push(at);
  return { changes, offsets: [from, ...changes].map((at) => zone.offsetAt(at)) };
}

function isKnownZone(name: string): boolean {
  try {
    zoneNamed(name);
    return true;
  } catch {
    return false;
  }
}
