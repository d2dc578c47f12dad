/**
 * Bytes held as a string, one to a character. Output is searched in this form, since making it is a copy,
 * whereas decoding bytes that are not UTF-8 is slow.
 */
export type ByteText = string;

const NOT_ASCII = /[\u0080-\uffff]/;

export function toByteText(text: string): ByteText {
  return NOT_ASCII.test(text) ? Buffer.from(text).toString('latin1') : text;
}

export function fromByteText(bytes: ByteText): string {
  return NOT_ASCII.test(bytes) ? Buffer.from(bytes, 'latin1').toString() : bytes;
}
