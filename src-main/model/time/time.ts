import * as z from 'zod';
import { BelfryError } from '../errors.ts';
import { didYouMean } from '../nearest-word.ts';
import { quote } from '../problem-words.ts';
import { remembered } from '../remembered.ts';
import { searchable } from '../searchable.ts';
import { DAY_MS, existingDay, formatDay } from './day.ts';
import { timeOfDayMs } from './time-of-day.ts';
import { zoneNamed } from './zone.ts';
import { zoneNames } from './zone-names.ts';

const DATE = /^(\d{4})-(\d\d?)-(\d\d?)$/;
const TIME =
  /^([\d-]+)(?:(?:T| +)((?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?)(?:(?<=:\d\d:\d\d)(\.\d{1,9}))? ?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)?)?$/;
const HOW_TO_WRITE = 'Write YYYY-MM-DD hh:mm:ss, or RFC 3339 with an offset, such as 2030-03-01T09:00:00Z.';
/** `Intl` takes other abbreviations too, and reads BST as Bangladesh. */
const SHORT_ZONE_NAMES = 'UTC UCT GMT CET EET MET WET EST MST HST PRC ROC ROK GB NZ'.split(' ');

interface WrittenTime {
  wall: number;
  dateOnly: boolean;
  /** `Z` or `+01:00`. */
  offset: string | undefined;
}

function readDate(text: string): number | undefined {
  const [, year, month, dayOfMonth] = DATE.exec(text) ?? [];
  return existingDay(Number(year), Number(month), Number(dayOfMonth));
}

function readTime(text: string): WrittenTime | undefined {
  const [, date = '', time, fraction = 0, offset] = TIME.exec(text.trim().toUpperCase()) ?? [];
  const day = readDate(date);
  if (day === undefined) return undefined;
  const wall = day * DAY_MS + timeOfDayMs(time ?? '0:00') + Math.floor(Number(fraction) * 1000 + 1e-7);
  return { wall, dateOnly: time === undefined, offset };
}

function notATime(text: unknown): string {
  return `${quote(text)} is not a date and time. ${HOW_TO_WRITE}`;
}

/** Reads `YYYY-MM-DD hh:mm:ss` in `zone`, RFC 3339 with an offset, or a date, which means its first instant. */
export function parseInstant(text: string, zone: string): number {
  const time = readTime(text);
  if (!time) throw new BelfryError('input', notATime(text));
  const { wall, offset } = time;
  if (offset === undefined) return zoneNamed(zone).instantAt(wall);
  return offset === 'Z' ? wall : wall - (offset.startsWith('-') ? -1 : 1) * timeOfDayMs(offset.slice(1));
}

/** `YYYY-MM-DD hh:mm:ss`. */
export function formatInstant(ms: number, zone: string): string {
  return new Date(zoneNamed(zone).wallAt(ms)).toISOString().slice(0, 19).replace('T', ' ');
}

/** `YYYY-MM-DD`. */
export function dateInZone(ms: number, zone: string): string {
  return formatDay(zoneNamed(zone).dayAt(ms));
}

export function localZone(): string {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return (timeZone && spelledZone(timeZone)) || 'UTC';
}

/** The zone's name in its usual letter case, or '' if there is no such zone. */
const spelledZone = remembered(1000, (name: string): string => {
  const capitals = name.toUpperCase();
  if (!/^[A-Z]/.test(capitals) || (name.length <= 3 && !SHORT_ZONE_NAMES.includes(capitals))) return '';
  try {
    const { timeZone } = new Intl.DateTimeFormat('en-US', { timeZone: name }).resolvedOptions();
    if (timeZone.toUpperCase() === capitals) return timeZone;
  } catch {
    return '';
  }
  // `Intl` answers Asia/Kolkata with Asia/Calcutta. The name that the user chose is kept.
  if (name.length <= 3) return capitals;
  if (name !== capitals && name !== name.toLowerCase()) return name;
  return name
    .toLowerCase()
    .replace(/^us\b|\b(?:utc|gmt)\b|^\w+\d\w*$|(?<![a-z])[a-z]/g, (part) => part.toUpperCase());
});

function notAZone(name: string): string {
  const zones = zoneNames();
  const city = `/${searchable(name)}`;
  const meant = zones.find((zone) => searchable(`/${zone}`).endsWith(city));
  const hint = didYouMean(meant ?? name, zones) || ' Use an IANA name, such as Europe/Paris.';
  return `${quote(name)} is not a time zone.${hint}`;
}

export const timezoneSchema = z
  .string()
  .trim()
  .overwrite((name) => spelledZone(name) || name)
  .refine((name) => spelledZone(name) !== '', { error: ({ input }) => notAZone(String(input)), abort: true });

/** `YYYY-MM-DD`. */
export const dateSchema = z
  .string()
  .trim()
  .overwrite((text) => {
    const day = readDate(text);
    return day === undefined ? text : formatDay(day);
  })
  .refine((text) => readDate(text) !== undefined, {
    error: ({ input }) => `${quote(input)} is not a date. Write YYYY-MM-DD, such as 2030-03-01.`,
    abort: true,
  });

/** Text for `parseInstant`, in one spelling. A date alone is given the time of day `timeIfNone`. */
export function writtenTimeSchema(timeIfNone = '00:00:00'): z.ZodString {
  const respell = (text: string): string => {
    const time = readTime(text);
    if (!time) return text;
    const iso = new Date(time.wall).toISOString().replace(/(\.000)?Z$/, '');
    if (time.dateOnly) return `${iso.slice(0, 10)} ${timeIfNone}`;
    return time.offset ? iso + time.offset : iso.replace('T', ' ');
  };
  return z
    .string()
    .overwrite(respell)
    .refine((text) => readTime(text) !== undefined, { error: ({ input }) => notATime(input), abort: true });
}
