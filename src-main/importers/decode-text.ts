import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { BelfryError } from '../model/errors.ts';

/** A file's text. The byte-order mark decides the encoding; without one it is UTF-8. */
export function decodeText(bytes: Uint8Array, fileName = 'The file'): string {
  const encoding = getBOMEncoding(bytes) ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    const advice = 'Save it as UTF-8, or as UTF-16 with a byte-order mark.';
    throw new BelfryError('input', `${fileName} is not ${encoding.toUpperCase()} text. ${advice}`, { cause });
  }
}

/** One value, such as a password, less the line break that an editor, `echo` or copying a line adds. */
export function withoutAddedBreak(text: string): string {
  // A key of several lines is not valid without its last line break.
  return /^[^\r\n]*\r?\n$/.test(text) ? text.replace(/\r?\n$/, '') : text;
}

/** The one value that a file holds. */
export function decodeValue(bytes: Uint8Array, fileName: string): string {
  return withoutAddedBreak(decodeText(bytes, fileName));
}
