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
