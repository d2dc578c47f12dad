import { type ByteText, toByteText } from './byte-text.ts';

/** A stretch of text that stands for one byte or character. */
export interface Escape {
  until: number;
  value: number;
  /** `value` is a byte, and otherwise a code point. */
  isByte: boolean;
}

const ESC = '\u001b';
const BELL = '\u0007';
const LETTERS = new Map(Object.entries({ a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27, E: 27 }));
const ENTITIES = Object.entries({ '&quot;': 34, '&amp;': 38, '&apos;': 39, '&lt;': 60, '&gt;': 62 });
const DIGITS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const digit = Number.parseInt(String.fromCharCode(byte), 16);
  return Number.isNaN(digit) ? 16 : digit;
});
const LAST_CODE_POINT = 0x10ffff;
const LOW_SURROGATE = /\\{1,4}u(d[c-f][\da-f]{2})/iy;
const UNFINISHED_ESCAPE = /(?:\\[\w{]{0,8}|\\u[dD]\w{3}\\{1,4}(?:u\w{0,3})?|%\w?|&#?\w{0,7})$/y;
const LONGEST_UNFINISHED = 14;

/** The two bytes with which an escape can begin. */
export const ESCAPE_STARTS = { '\\': 'uUx0123abeEfnrtv', '%': '0123456789abcdefABCDEF', '&': '#aglq' };

/** As JSON, shells, C, URLs and XML write a character. A regular expression is ten times slower at this. */
export function escapeAt(text: ByteText, at: number): Escape | undefined {
  const first = text.charAt(at);
  const second = text.charAt(at + 1);
  if (first === '%') return numberAt(text, at + 1, 2, 16, true);
  if (first === '&') return second === '#' ? characterReferenceAt(text, at + 2) : entityAt(text, at);
  if (first !== '\\') return undefined;
  if (second === 'u') return withLowSurrogate(text, numberAt(text, at + 2, 4, 16, false));
  if (second === 'U') return numberAt(text, at + 2, 8, 16, false);
  if (second === 'x') return numberAt(text, at + 2, 2, 16, true);
  const value = LETTERS.get(second);
  return value ? { until: at + 2, value, isByte: true } : numberAt(text, at + 1, 3, 8, true);
}

function numberAt(
  text: ByteText,
  from: number,
  length: number,
  base: number,
  isByte: boolean,
): Escape | undefined {
  const until = from + length;
  if (until > text.length) return undefined;
  let value = 0;
  for (let at = from; at < until; at++) {
    const digit = DIGITS[text.charCodeAt(at)] ?? base;
    if (digit >= base) return undefined;
    value = value * base + digit;
  }
  return value <= (isByte ? 255 : LAST_CODE_POINT) ? { until, value, isByte } : undefined;
}

function withLowSurrogate(text: ByteText, high: Escape | undefined): Escape | undefined {
  if (!high || high.value < 0xd800 || high.value > 0xdbff) return high;
  LOW_SURROGATE.lastIndex = high.until;
  const low = LOW_SURROGATE.exec(text)?.[1];
  const value = low && String.fromCharCode(high.value, Number.parseInt(low, 16)).codePointAt(0);
  return value ? { until: LOW_SURROGATE.lastIndex, value, isByte: false } : high;
}

function characterReferenceAt(text: ByteText, at: number): Escape | undefined {
  const isHex = text.charAt(at) === 'x' || text.charAt(at) === 'X';
  const from = isHex ? at + 1 : at;
  const length = text.slice(from, from + 8).indexOf(';');
  const reference = length > 0 ? numberAt(text, from, length, isHex ? 16 : 10, false) : undefined;
  if (reference) reference.until += 1;
  return reference;
}

function entityAt(text: ByteText, at: number): Escape | undefined {
  const entity = ENTITIES.find((each) => text.startsWith(each[0], at));
  return entity && { until: at + entity[0].length, value: entity[1], isByte: true };
}

export function bytesOf({ value, isByte }: Escape): ByteText {
  return isByte || value < 0x80 ? String.fromCharCode(value) : toByteText(String.fromCodePoint(value));
}

/** The first of `bytesOf`, without making them. */
export function firstByteOf({ value, isByte }: Escape): number {
  if (isByte || value < 0x80) return value;
  if (value < 0x800) return 0xc0 | (value >> 6);
  return value < 0x10000 ? 0xe0 | (value >> 12) : 0xf0 | (value >> 18);
}

export function endsInEscape(text: ByteText, at: number): boolean {
  if (text.length - at > LONGEST_UNFINISHED) return false;
  UNFINISHED_ESCAPE.lastIndex = at;
  return UNFINISHED_ESCAPE.test(text);
}

/**
 * Quoting, colours, cursor moves, titles, links and lone control characters. One may be cut short by the end
 * of the text.
 */
const FILLER = new RegExp(
  [
    `(?:${ESC}\\[|\u00c2\u009b)[0-?]{0,200}(?:[@-~]|$)`,
    `${ESC}\\][^${BELL}${ESC}\n]{0,4000}(?:${BELL}|${ESC}\\\\|${ESC}?$)`,
    `${ESC}[ -/]?(?:[0-~]|$)`,
    '\u00c2(?:[\u0080-\u009f]|$)',
    '[\\\\\'"\u0000-\u0008\u000b\u000c\u000e-\u001f\u007f]',
  ].join('|'),
  'y',
);

/** Where something ends that may stand between two characters of a secret without hiding it. */
export function endOfFiller(text: ByteText, at: number): number | undefined {
  FILLER.lastIndex = at;
  return FILLER.test(text) ? FILLER.lastIndex : undefined;
}

const COLOUR = new RegExp(`${ESC}\\[[\\d;:]{0,200}m`, 'g');

export function coloursIn(text: ByteText): ByteText {
  return text.match(COLOUR)?.join('') ?? '';
}
