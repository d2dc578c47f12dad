import * as z from 'zod';
import { addressSchema, argumentsSchema, shown, wordSchema } from './fields.ts';
import { bridgeFields } from './java.ts';
import { kindOfJob } from './kind.ts';

const ejbOptionsSchema = z.strictObject({
  /** The bean's JNDI name. */
  name: addressSchema,
  method: wordSchema,
  arguments: argumentsSchema.optional(),
  ...bridgeFields,
});
export type EjbOptions = z.output<typeof ejbOptionsSchema>;

export const ejb = kindOfJob({
  options: ejbOptionsSchema,
  main: 'name',
  summarize: ({ name, method }) => `Call ${method} on ${shown(name)}`,
});
