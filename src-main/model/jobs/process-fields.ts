import * as z from 'zod';
import { oneOrMany } from '../one-or-many.ts';
import { filledTextSchema, textMapSchema, textSchema } from './fields.ts';

const variableName = z
  .string()
  .regex(/^[^=\p{Cc}]+$/u, 'The name of a variable cannot be empty or hold "=".');

/** Where and as whom a process runs. */
export const placeFields = {
  cwd: filledTextSchema.optional(),
  env: textMapSchema(variableName).optional(),
  user: filledTextSchema.optional(),
};

export const exitCodesSchema = oneOrMany(
  z
    .int()
    .min(0)
    .max(2 ** 32 - 1),
  256,
).refine((codes) => codes.length > 0, 'This cannot be empty.');

export const processFields = {
  ...placeFields,
  stdin: textSchema.optional(),
  okExitCodes: exitCodesSchema.optional(),
};
