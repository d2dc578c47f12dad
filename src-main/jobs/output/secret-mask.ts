import { escapeXml } from '../../model/escape-xml.ts';

export const MASK = '***';

/** Shorter pieces and encodings of a secret would hide ordinary text. */
const SHORTEST_DERIVED = 6;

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

/** Hides secrets in a stream of text, wherever the writes happen to divide it. */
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
    const cut = isLast ? text.length : this.startOfUnfinished(text);
    let shown = '';
    let position = this.covered;
    for (const [from, until] of this.matches(text)) {
      if (from >= cut) break;
      if (from >= position) shown += text.slice(position, from) + MASK;
      position = Math.max(position, until);
    }
    this.held = text.slice(cut);
    this.covered = Math.max(0, position - cut);
    return shown + text.slice(position, Math.max(position, cut));
  }

  private matches(text: string): [from: number, until: number][] {
    const found: [number, number][] = [];
    for (const spelling of this.spellings) {
      for (let at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + 1))
        found.push([at, at + spelling.length]);
    }
    return found.sort(([one], [other]) => one - other);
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
