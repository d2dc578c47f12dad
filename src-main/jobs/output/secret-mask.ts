import { escapeXml } from '../../model/escape-xml.ts';
import { coloursIn, type Reading, readingWithout, type Stretch, unseenCodes } from './unseen-codes.ts';

export const MASK = '***';

/** Shorter pieces and encodings of a secret would hide ordinary text. */
const SHORTEST_DERIVED = 6;
/** More than any spelling of a secret takes, so only an endless flow of codes reaches it. */
const MOST_HELD = 1_000_000;

/** The part of its base64 that is the same whatever stands around it, at each of the three alignments. */
function base64Cores(bytes: Buffer): string[] {
  return [0, 1, 2].map((shift) =>
    Buffer.concat([Buffer.alloc(shift), bytes])
      .toString('base64')
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
  );
}

function spellingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const base64 = [bytes.toString('base64'), ...base64Cores(bytes)];
  const derived = [
    ...base64,
    ...base64.map((text) => text.replaceAll('+', '-').replaceAll('/', '_')),
    bytes.toString('hex'),
    bytes.toString('hex').toUpperCase(),
    encodeURIComponent(bytes.toString()),
    new URLSearchParams({ s: secret }).toString().slice(2),
    JSON.stringify(secret).slice(1, -1),
    escapeXml(secret),
    ...secret.split(/\r?\n/).map((line) => line.trim()),
  ];
  const inUrl = /^[\w+]+:\/\/[^/?#\s:]*:([^/?#\s]+)@/.exec(secret)?.[1];
  return [
    secret.trim(),
    ...derived.filter((text) => text.length >= SHORTEST_DERIVED),
    ...(inUrl
      ? [
          inUrl,
          ...spellingsOf(
            new URLSearchParams(`s=${inUrl.replaceAll(/[+&]/g, encodeURIComponent)}`).get('s') ?? '',
          ),
        ]
      : []),
  ];
}

/** Every text to hide: the secrets themselves, their lines, and their common encodings. */
export function secretSpellings(secrets: Iterable<string>): string[] {
  return [...new Set([...secrets].flatMap(spellingsOf))].filter((text) => text !== '');
}

/** Hides secrets in a stream of text, wherever the writes, or colour codes, happen to divide them. */
export class SecretMask {
  private readonly spellings: readonly string[];
  /** The end of the last write, which may be the start of a secret. */
  private held = '';
  /** How much of `held` is within a secret whose mask has been written. */
  private covered = 0;

  constructor(spellings: readonly string[]) {
    this.spellings = spellings;
  }

  push(piece: string, isLast = false): string {
    if (this.spellings.length === 0) return piece;
    const text = this.held + piece;
    const codes = unseenCodes(text);
    const readings: Reading[] = [{ text, placeOf: (index) => index }];
    if (codes.length > 0) readings.push(readingWithout(codes, text));
    const cut = isLast ? text.length : this.startOfHeld(text, readings, codes);
    // Colours within a secret stay, or one that ended there would run on.
    const coloursOf = (from: number, until: number): string =>
      coloursIn(text.slice(from, Math.min(until, cut)));
    let shown = coloursOf(0, this.covered);
    let position = this.covered;
    for (const [from, until] of this.matches(readings)) {
      if (from >= cut) break;
      if (from >= position) shown += text.slice(position, from) + MASK;
      shown += coloursOf(Math.max(from, position), until);
      position = Math.max(position, until);
    }
    this.held = text.slice(cut);
    this.covered = Math.max(0, position - cut);
    return shown + text.slice(position, Math.max(position, cut));
  }

  private matches(readings: Reading[]): Stretch[] {
    const found: Stretch[] = [];
    for (const { text, placeOf } of readings)
      for (const spelling of this.spellings) {
        for (let at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + 1))
          found.push([placeOf(at), placeOf(at + spelling.length - 1) + 1]);
      }
    return found.sort(([one], [other]) => one - other);
  }

  /** A code is never divided, and one at the very end waits, since it may be unfinished. */
  private startOfHeld(text: string, readings: Reading[], codes: Stretch[]): number {
    const starts = readings.map((reading) => reading.placeOf(this.startOfUnfinished(reading.text)));
    const start = Math.min(text.length, ...starts.filter((at) => text.length - at <= MOST_HELD));
    return (
      codes.find(([from, until]) => from < start && (start < until || until === text.length))?.[0] ?? start
    );
  }

  private startOfUnfinished(text: string): number {
    let start = text.length;
    for (const spelling of this.spellings) {
      const first = spelling.charAt(0);
      let at = text.indexOf(first, Math.max(0, text.length - spelling.length + 1));
      while (at >= 0 && at < start && !spelling.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
      if (at >= 0) start = Math.min(start, at);
    }
    return start;
  }
}
