import { isUtf8 } from 'node:buffer';

const NEVER_IN_UTF8 = 0xff;

/** UTF-8 in which other bytes, and NUL, which PostgreSQL text cannot hold, have become U+FFFD. */
export function storableBytes(bytes: Buffer): Buffer {
  if (!bytes.includes(0)) return isUtf8(bytes) ? bytes : Buffer.from(bytes.toString());
  const copy = Buffer.from(bytes);
  for (let at = 0; at < copy.length; at++) if (copy[at] === 0) copy[at] = NEVER_IN_UTF8;
  return Buffer.from(copy.toString());
}

/** Text from outside, fit to store. The trip through bytes mends half a character, which jsonb would refuse. */
export function storableText(text: string): string {
  return storableBytes(Buffer.from(text)).toString();
}
