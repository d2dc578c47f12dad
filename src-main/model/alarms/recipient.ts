import * as z from 'zod';
import { oneOrMany } from '../one-or-many.ts';
import { secretReferenceSchema } from '../secrets/secret.ts';

const ADDRESS_OR_URL = /^(https?:\/\/\S+|[^\s@,;<>]+(@[^\s@,;<>]+)?)$/i;

/** A mail address, a webhook URL, or a secret that holds either. */
export const recipientSchema = z.union([
  z
    .string()
    .trim()
    .regex(ADDRESS_OR_URL, { error: (issue) => `"${issue.input}" is not a mail address or a webhook URL.` }),
  secretReferenceSchema,
]);
export type Recipient = z.infer<typeof recipientSchema>;

export const recipientsSchema = oneOrMany(recipientSchema, 100);
