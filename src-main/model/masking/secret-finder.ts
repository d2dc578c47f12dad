import type { ByteText } from './byte-text.ts';
import { ESCAPE_STARTS, endsInEscape, escapeAt, firstByteOf } from './escapes.ts';
import { followSpelling, mayInterrupt } from './follow-spelling.ts';
import { type Spelling, spellingsOf } from './spellings.ts';

export interface Search {
  /** In the order in which they start. */
  found: [from: number, until: number][];
  /** From here, the text's end may be the start of a secret. */
  unfinishedFrom: number;
  /** From here, too much of one to show. */
  doubtfulFrom: number;
}

/** Fewer characters of base64 or hex tell nothing, and the ends of ordinary lines often match them. */
const TELLING_START = 4;
const ESCAPE_BIT = 1 << 30;
const ALL_BITS = -1;
/** Bytes that begin an escape or a terminal's code, after which any byte may come. */
const OPENS_SEQUENCE = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number('\\%&\u001b\u00c2'.includes(String.fromCharCode(byte))),
);

function setBit(table: Int32Array, bit: number, isFor: (byte: number) => boolean): void {
  for (let byte = 0; byte < table.length; byte++) if (isFor(byte)) table[byte] = (table[byte] ?? 0) | bit;
}

/** Finds every spelling of some secrets. A byte that cannot start one costs a look-up, however many there are. */
export class SecretFinder {
  private readonly byFirstByte = new Array<Spelling[] | undefined>(256).fill(undefined);
  /** Each spelling has a bit, and may start only where three bytes in a row have it in their tables. */
  private readonly firstBits = new Int32Array(256);
  private readonly secondBits = new Int32Array(256);
  private readonly thirdBits = new Int32Array(256);

  constructor(secrets: Iterable<string>) {
    for (const [index, spelling] of spellingsOf(secrets).entries()) {
      const { bytes } = spelling;
      const bit = 1 << (index % 30);
      const first = bytes.charCodeAt(0);
      this.byFirstByte[first] ??= [];
      this.byFirstByte[first].push(spelling);
      const mayBeAt = (place: number, byte: number): boolean =>
        bytes.length <= place || byte === bytes.charCodeAt(place) || mayInterrupt(spelling, byte);
      setBit(this.firstBits, bit, (byte) => byte === first);
      setBit(this.secondBits, bit, (byte) => mayBeAt(1, byte));
      setBit(this.thirdBits, bit, (byte) => mayBeAt(1, byte) || mayBeAt(2, byte));
    }
    for (const [first, seconds] of Object.entries(ESCAPE_STARTS)) {
      setBit(this.firstBits, ESCAPE_BIT, (byte) => byte === first.charCodeAt(0));
      setBit(this.secondBits, ESCAPE_BIT, (byte) => seconds.includes(String.fromCharCode(byte)));
    }
    setBit(this.thirdBits, ESCAPE_BIT, () => true);
  }

  search(text: ByteText, isLast: boolean): Search {
    const search: Search = { found: [], unfinishedFrom: text.length, doubtfulFrom: text.length };
    const bytes = Buffer.from(text, 'latin1');
    for (
      let at = this.nextStart(text, bytes, 0);
      at < bytes.length;
      at = this.nextStart(text, bytes, at + 1)
    ) {
      const first = bytes[at] ?? 0;
      this.follow(first, text, at, isLast, search);
      if (!((this.firstBits[first] ?? 0) & ESCAPE_BIT)) continue;
      const escaped = escapeAt(text, at);
      const meant = escaped ? firstByteOf(escaped) : first;
      if (meant !== first) this.follow(meant, text, at, isLast, search);
      if (!isLast && endsInEscape(text, at)) search.unfinishedFrom = Math.min(search.unfinishedFrom, at);
    }
    return search;
  }

  /** The last two bytes cannot be ruled out. */
  private nextStart(text: ByteText, bytes: Uint8Array, from: number): number {
    const { firstBits, secondBits, thirdBits } = this;
    const end = bytes.length - 2;
    let at = from;
    for (; at < end; at++) {
      const second = bytes[at + 1] ?? 0;
      const bits = (firstBits[bytes[at] ?? 0] ?? 0) & (secondBits[second] ?? 0);
      if (!bits) continue;
      if (bits & (thirdBits[bytes[at + 2] ?? 0] ?? 0)) break;
      if (OPENS_SEQUENCE[second] && bits & this.bitsOfSequence(text, at + 1)) break;
    }
    return at;
  }

  /** The spellings in which this escape or code could come second. */
  private bitsOfSequence(text: ByteText, at: number): number {
    const isEscape = (this.firstBits[text.charCodeAt(at)] ?? 0) & ESCAPE_BIT;
    if (!isEscape || endsInEscape(text, at)) return ALL_BITS;
    const escaped = escapeAt(text, at);
    return escaped ? (this.secondBits[firstByteOf(escaped)] ?? 0) : 0;
  }

  private follow(first: number, text: ByteText, at: number, isLast: boolean, search: Search): void {
    const spellings = this.byFirstByte[first];
    if (!spellings) return;
    for (const spelling of spellings) {
      const sighting = followSpelling(spelling, text, at, isLast);
      if (sighting?.is === 'found') search.found.push([at, sighting.until]);
      if (sighting?.is !== 'unfinished') continue;
      search.unfinishedFrom = Math.min(search.unfinishedFrom, at);
      if (sighting.matched >= (spelling.wraps ? TELLING_START : 1))
        search.doubtfulFrom = Math.min(search.doubtfulFrom, at);
    }
  }
}
