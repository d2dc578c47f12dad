import type * as z from 'zod';

/** What the model knows about one kind of job. */
export interface KindOfJob<Schema extends z.ZodType = z.ZodType> {
  /** All its options as one object, wherever they were written. */
  options: Schema;
  /** The option that a plain value under the kind's key stands for. */
  main: string;
  /** The stored form has the options beside the kind's key, not inside it. */
  flat?: boolean;
  /** The options that may be `{ file: PATH }`. The first is meant by a `file` directly under the kind's key. */
  files?: readonly string[];
  summarize(options: z.output<Schema>): string;
}

export function kindOfJob<Schema extends z.ZodType>(kind: KindOfJob<Schema>): KindOfJob<Schema> {
  return kind;
}
