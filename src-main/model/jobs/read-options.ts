import type * as z from 'zod';
import { plainWords } from '../problem-words.ts';
import { isKeyed } from './fields.ts';
import type { KindOfJob } from './kind.ts';

type Path = PropertyKey[];

/** Parses with the one schema that applies, and passes on its faults as they are, at `place`. */
export function parseWithin<Value>(
  schema: z.ZodType<Value>,
  value: unknown,
  context: z.RefinementCtx,
  place = (path: Path): Path => path,
): Value | undefined {
  const result = schema.safeParse(value, { error: plainWords, reportInput: true });
  for (const issue of result.error?.issues ?? []) {
    if (issue.code !== 'unrecognized_keys' || issue.path.length > 0) {
      context.issues.push({ ...issue, path: place(issue.path) } as z.core.$ZodRawIssue);
      continue;
    }
    // Each unknown option is reported where it was written, beside the kind's key or inside it.
    const messages = issue.message.split('\n');
    issue.keys.forEach((key, index) => {
      const path = place([key]).slice(0, -1);
      context.issues.push({ code: issue.code, keys: [key], message: messages[index], path, input: {} });
    });
  }
  return result.data;
}

/** The stored form of a job whose options are written beside its key, inside it, or both. */
export function readOptions(
  key: string,
  kind: KindOfJob,
  written: Record<string, unknown>,
  context: z.RefinementCtx,
): unknown {
  const { [key]: value, ...beside } = written;
  const hasInside = isKeyed(value) && !('secret' in value) && !('file' in value);
  const inside = hasInside ? value : value === null && !kind.flat ? {} : { [kind.main]: value };
  for (const name of Object.keys(beside).filter((name) => Object.hasOwn(inside, name))) {
    const message = `"${name}" is given twice: here, and under "${key}".`;
    context.issues.push({ code: 'custom', path: [name], message, input: beside[name] });
  }
  const options = parseWithin(kind.options, { ...inside, ...beside }, context, (path) => {
    const [name = '', ...rest] = path;
    if (Object.hasOwn(beside, name)) return path;
    return !hasInside && name === kind.main ? [key, ...rest] : [key, ...path];
  });
  return kind.flat ? options : { [key]: options };
}
