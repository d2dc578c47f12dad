import type * as z from 'zod';
import { didYouMean } from './nearest-word.ts';

/** Marks a union whose schema has no message of its own, so that one of its forms may speak for it. */
export const UNWORDED_UNION = 'This is not in any of the accepted forms.';

const LONGEST_QUOTE = 60;

const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'keys and values',
  record: 'keys and values',
};

/** Words for the faults that a schema gives no message for. Unknown keys get one line each. */
export function plainWords(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return wrongType([issue.expected], issue.input);
    case 'too_small':
      return outOfRange(issue.inclusive === false ? 'more than' : 'at least', issue.minimum, issue);
    case 'too_big':
      return outOfRange(issue.inclusive === false ? 'less than' : 'at most', issue.maximum, issue);
    case 'invalid_value':
      return notAChoice(issue.input, issue.values.map(String));
    case 'unrecognized_keys':
      return issue.keys.map((key) => unknownKey(key, keysOf(issue.inst))).join('\n');
    case 'invalid_union':
      return UNWORDED_UNION;
    case 'invalid_format':
      return `${quote(issue.input)} is not ${formatWords(issue.format)}.`;
    default:
      return `${quote(issue.input)} cannot be used here.`;
  }
}

export function wrongType(expected: string[], input: unknown): string {
  if (input === undefined) return 'This is required.';
  if (expected.length === 0) return `${quote(input)} cannot be used here.`;
  const wanted = new Set(expected.map((type) => TYPE_WORDS[type] ?? type));
  return `Expected ${[...wanted].join(', or ')}, but found ${quote(input)}.`;
}

function unknownKey(key: string, known: readonly string[]): string {
  const hint = didYouMean(key, known) || (known.length > 0 ? ` The keys here are ${known.join(', ')}.` : '');
  return `${quote(key)} is not a known key.${hint}`;
}

function notAChoice(input: unknown, choices: string[]): string {
  const list = choices.length === 1 ? choices.join('') : `one of ${choices.join(', ')}`;
  if (input === undefined) return `This is required, and must be ${list}.`;
  return `${quote(input)} is not ${list}.${typeof input === 'string' ? didYouMean(input, choices) : ''}`;
}

function outOfRange(bound: string, limit: number | bigint, { input }: { input?: unknown }): string {
  const count = limit.toLocaleString('en-US');
  if (typeof input !== 'string' && !Array.isArray(input))
    return `Must be ${bound} ${count}, not ${quote(input)}.`;
  if (input.length === 0) return 'This cannot be empty.';
  const unit = typeof input === 'string' ? 'characters' : 'items';
  return `Must have ${bound} ${count} ${unit}, not ${input.length.toLocaleString('en-US')}.`;
}

function formatWords(format: string): string {
  const words: Record<string, string> = {
    url: 'a URL',
    email: 'a mail address',
    date: 'a date, such as 2030-03-01',
    datetime: 'a time, such as 2030-03-01T09:00:00Z',
  };
  return words[format] ?? 'in the expected form';
}

function keysOf(schema: z.core.$ZodRawIssue['inst']): string[] {
  const definition: object = schema?._zod.def ?? {};
  return 'shape' in definition && definition.shape ? Object.keys(definition.shape) : [];
}

/** A value as a message shows it: short, and on one line. */
export function quote(value: unknown): string {
  if (value === null || value === undefined) return 'nothing';
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object') return 'keys and values';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}...` : value);
}
