import * as z from 'zod';
import { passwordSchema, textOrSecretSchema } from '../secrets/secret.ts';

export const mailServerSchema = z.strictObject({
  host: z.string().trim().min(1),
  port: z.int().min(1).max(65_535).optional(),
  security: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['tls', 'starttls', 'none']))
    .optional(),
  from: z.string().trim().min(1),
  user: textOrSecretSchema.optional(),
  password: passwordSchema.optional(),
});
export type MailServer = z.infer<typeof mailServerSchema>;
