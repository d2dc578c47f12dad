const ESCAPE = '\u001b';
const BELL = '\u0007';

/** Colours, cursor moves, titles, links and lone control characters. One may be cut short by the end of the text. */
const UNSEEN = new RegExp(
  [
    `(?:${ESCAPE}\\[|\u009b)[0-?]{0,200}(?:[@-~]|$)`,
    `${ESCAPE}\\][^${BELL}${ESCAPE}\n]{0,4000}(?:${BELL}|${ESCAPE}\\\\|${ESCAPE}?$)`,
    `${ESCAPE}[ -/]?(?:[0-~]|$)`,
    '[\u0001-\u0008\u000b\u000c\u000e-\u001f\u007f-\u009f]',
  ].join('|'),
  'g',
);
const COLOUR = new RegExp(`${ESCAPE}\\[[\\d;:]{0,200}m`, 'g');

export type Stretch = [from: number, until: number];

/** A way to read a text. */
export interface Reading {
  text: string;
  /** Where one of its characters is in the original. */
  placeOf(index: number): number;
}

/** Where a text has codes that a terminal, the console or an alarm's mail would not show. */
export function unseenCodes(text: string): Stretch[] {
  return Array.from(text.matchAll(UNSEEN), ({ index, 0: code }) => [index, index + code.length]);
}

export function readingWithout(codes: Stretch[], original: string): Reading {
  const places = new Uint32Array(original.length);
  let text = '';
  let position = 0;
  for (const [from, until] of [...codes, [original.length, original.length] satisfies Stretch]) {
    for (let at = position; at < from; at++) places[text.length + at - position] = at;
    text += original.slice(position, from);
    position = until;
  }
  return { text, placeOf: (index) => (index < text.length ? (places[index] ?? 0) : original.length) };
}

export function coloursIn(text: string): string {
  return text.match(COLOUR)?.join('') ?? '';
}
