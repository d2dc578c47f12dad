import * as z from 'zod';
import { dataSchema, filledTextSchema, oneOfKeys, shown, wordSchema } from './fields.ts';
import { kindOfJob } from './kind.ts';
import { placeFields } from './process-fields.ts';

export const moduleOptionsSchema = z
  .strictObject({
    /** A file on the Doer, which may import the files and packages around it. */
    path: filledTextSchema.optional(),
    /** An ES module kept in the task. */
    source: filledTextSchema.optional(),
    export: wordSchema.optional(),
    arguments: dataSchema.optional(),
    ...placeFields,
  })
  .superRefine(oneOfKeys(['path', 'source']));
export type ModuleOptions = z.output<typeof moduleOptionsSchema>;

export const moduleKind = kindOfJob({
  options: moduleOptionsSchema,
  main: 'path',
  files: ['source'],
  summarize: (job) =>
    `Call ${job.export ? `${job.export} in ` : ''}${job.path ? shown(job.path) : 'a module kept in the task'}`,
});
