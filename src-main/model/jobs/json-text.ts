import * as z from 'zod';
import { messageOf } from '../errors.ts';
import { secretReferenceSchema, type TextOrSecret } from '../secrets/secret.ts';
import { dataSchema, isKeyed, type JobData } from './fields.ts';

// JavaScript rounds long numbers and PostgreSQL sorts keys, so JSON that either would change is kept as text.

/** JSON text, cut where it names a secret, so that the database can see which. */
export type JsonText = string | TextOrSecret[];

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const STRING_OR_SPACE = new RegExp(String.raw`(${STRING})|\s+`, 'g');
const STRING_OR_SECRET = new RegExp(String.raw`${STRING}|\{\s*"secret"\s*:\s*(${STRING})\s*\}`, 'g');
const STRING_OR_NUMBER = new RegExp(String.raw`${STRING}|(-?\d[\d.eE+-]*)`, 'g');

export function joinedJson(text: JsonText): string {
  if (typeof text === 'string') return text;
  return text.map((part) => (typeof part === 'string' ? part : JSON.stringify(part))).join('');
}

function faultOf(text: JsonText): string | undefined {
  try {
    return dataSchema.safeParse(JSON.parse(joinedJson(text))).error?.issues[0]?.message;
  } catch (error) {
    return `This is not JSON. ${messageOf(error)}.`;
  }
}

export const jsonTextSchema = z
  .union([z.string(), z.array(z.union([z.string(), secretReferenceSchema]))])
  .superRefine((text, context) => {
    const message = faultOf(text);
    if (message) context.addIssue({ code: 'custom', message });
  });

function cutAtSecrets(text: string): JsonText {
  const parts: TextOrSecret[] = [];
  let from = 0;
  for (const { 0: whole, 1: name, index } of text.matchAll(STRING_OR_SECRET)) {
    if (name === undefined) continue;
    parts.push(text.slice(from, index), secretReferenceSchema.parse({ secret: JSON.parse(name) }));
    from = index + whole.length;
  }
  return parts.length === 0 ? text : [...parts, text.slice(from)];
}

const utf8 = new TextEncoder();

/** The order of `jsonb`: shorter keys first, and then by their bytes. */
function byStoredOrder(one: string, other: string): number {
  const [first, second] = [utf8.encode(one), utf8.encode(other)];
  const at = first.findIndex((byte, index) => byte !== second[index]);
  return first.length - second.length || (first[at] ?? 0) - (second[at] ?? 0);
}

function asStored(_key: string, value: unknown): unknown {
  if (!isKeyed(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => byStoredOrder(one, other)));
}

/** The stored form of valid JSON text: a value if that is sent as it was typed, and otherwise the text. */
export function storedJson(text: string): { json: JobData } | { jsonText: JsonText } {
  const json = JSON.parse(text, asStored);
  return JSON.stringify(json) === text.replace(STRING_OR_SPACE, '$1')
    ? { json }
    : { jsonText: cutAtSecrets(text) };
}

/** Options with their JSON body in its stored form. Those with a fault are left as they are. */
export function withStoredJson<Options extends { json?: JobData; jsonText?: JsonText }>(
  options: Options,
): Options {
  const { json, jsonText, ...others } = options;
  if ((json === undefined) === (jsonText === undefined)) return options;
  if (jsonText === undefined ? !dataSchema.safeParse(json).success : faultOf(jsonText)) return options;
  const stored = storedJson(jsonText === undefined ? JSON.stringify(json) : joinedJson(jsonText));
  return { ...others, ...stored } as Options;
}

function significantDigits(number: string): string {
  return number.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');
}

/** Why valid JSON text cannot be a JavaScript value: one of its numbers would be rounded. */
export function roundingFault(text: string): string | undefined {
  for (const [, number] of text.matchAll(STRING_OR_NUMBER)) {
    if (number && significantDigits(number) !== significantDigits(String(Number(number))))
      return `${number} would be rounded to ${Number(number)}. Put it in quotes.`;
  }
  return undefined;
}
