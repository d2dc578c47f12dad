import * as z from 'zod';
import { oneOrMany } from '../one-or-many.ts';
import {
  argumentsSchema,
  filledTextSchema,
  shown,
  textMapSchema,
  timeoutSchema,
  wordSchema,
} from './fields.ts';
import { kindOfJob } from './kind.ts';
import { processFields } from './process-fields.ts';

export const DEFAULT_BRIDGE_TIMEOUT = '5m';

/** How a JVM is started. */
const jvmFields = {
  classpath: oneOrMany(filledTextSchema, 1000).optional(),
  jvmOptions: oneOrMany(filledTextSchema, 1000).optional(),
  javaHome: filledTextSchema.optional(),
};

/** What `jms`, `jmx` and `ejb` share. */
export const bridgeFields = {
  ...jvmFields,
  jndi: textMapSchema(z.string().min(1), /credentials$|password$/i).optional(),
  timeout: timeoutSchema.optional(),
};

const javaOptionsSchema = z
  .strictObject({
    jar: filledTextSchema.optional(),
    mainClass: wordSchema.optional(),
    arguments: argumentsSchema.optional(),
    ...jvmFields,
    ...processFields,
  })
  .refine(({ jar, mainClass }) => jar || mainClass, 'Give "jar" or "mainClass".')
  .refine(({ mainClass, classpath }) => mainClass || !classpath, {
    path: ['classpath'],
    error: 'Java ignores the classpath when it runs a jar. Give "mainClass" too.',
  });
export type JavaOptions = z.output<typeof javaOptionsSchema>;

export const java = kindOfJob({
  options: javaOptionsSchema,
  main: 'jar',
  files: ['stdin'],
  summarize: (job) => ['java', job.mainClass ?? job.jar, ...(job.arguments ?? [])].map(shown).join(' '),
});
