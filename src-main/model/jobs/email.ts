import * as z from 'zod';
import { oneOrMany } from '../one-or-many.ts';
import { filledTextSchema, isKeyed, oneOfKeys, shown, textSchema } from './fields.ts';
import { kindOfJob } from './kind.ts';

const addressesSchema = oneOrMany(
  filledTextSchema.refine((text) => typeof text !== 'string' || /^\P{Cc}*(@|\$\{)\P{Cc}+$/u.test(text), {
    error: (issue) => `${JSON.stringify(issue.input)} is not a mail address.`,
  }),
  100,
);

const attachmentSchema = z.preprocess(
  (value: unknown) => (isKeyed(value) && !('secret' in value) ? value : { path: value }),
  z
    .strictObject({
      /** A file on the Doer, read when the job runs. */
      path: filledTextSchema.optional(),
      text: textSchema.optional(),
      name: filledTextSchema.optional(),
    })
    .superRefine(oneOfKeys(['path', 'text']))
    .refine(({ text, name }) => text === undefined || name, {
      path: ['name'],
      error: 'This is required with "text".',
    }),
);

const emailOptionsSchema = z.strictObject({
  to: addressesSchema.refine((list) => list.length > 0, 'This cannot be empty.'),
  cc: addressesSchema.optional(),
  bcc: addressesSchema.optional(),
  subject: textSchema,
  text: textSchema.optional(),
  html: textSchema.optional(),
  attachments: oneOrMany(attachmentSchema, 50).optional(),
});
export type EmailOptions = z.output<typeof emailOptionsSchema>;

export const email = kindOfJob({
  options: emailOptionsSchema,
  main: 'to',
  files: ['text', 'html'],
  summarize: ({ to, subject }) => `Mail "${shown(subject)}" to ${to.map(shown).join(', ')}`,
});
