/** PostgreSQL text cannot hold NUL. */
export function withoutNul(text: string): string {
  return text.replaceAll('\0', '\ufffd');
}

/** Text from outside, fit to store. The trip through bytes mends half a character, which jsonb would refuse. */
export function storableText(text: string): string {
  return Buffer.from(withoutNul(text)).toString();
}
