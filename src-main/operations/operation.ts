import type * as z from 'zod';
import type { Database } from '../store/database.ts';

export interface OperationProgress {
  label: string;
  done: number;
  total?: number;
}

export interface OperationContext {
  db: Database;
  /** The folder for local files: `BELFRY_HOME`. */
  home: string;
  /** Long operations say how far they are. */
  progress(progress: OperationProgress): void;
}

/** Something a person or program can ask for. Its result is plain data, with times as RFC 3339 text. */
export interface Operation<Input extends z.ZodType = z.ZodType, Result = unknown> {
  input: Input;
  run(context: OperationContext, input: z.output<Input>): Promise<Result>;
}

export function operation<Input extends z.ZodType, Result>(
  input: Input,
  run: (context: OperationContext, input: z.output<Input>) => Promise<Result>,
): Operation<Input, Result> {
  return { input, run };
}
