/** Control characters, and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

function spelledOut(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Text that cannot move the cursor or command the terminal. Line breaks and tabs stay. */
export function harmless(text: string): string {
  return text.replaceAll(UNSAFE, (found) => (found === '\n' || found === '\t' ? found : spelledOut(found)));
}

export function harmlessLine(text: string): string {
  return harmless(text.replaceAll(/[\r\n\t]+/g, ' '));
}

/** A job's output for a terminal: its colours and carriage returns stay, and no other command does. */
export function harmlessOutput(text: string): string {
  return text
    .split(/(\p{Cc}\[[\d;:]*m|\r)/u)
    .map((part) => (part === '\r' || isColour(part) ? part : harmless(part)))
    .join('');
}

function isColour(part: string): boolean {
  return part.startsWith('\u001b') && /^.\[[\d;:]*m$/.test(part);
}
