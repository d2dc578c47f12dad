import * as z from 'zod';
import type { TextOrSecret } from '../secrets/secret.ts';
import { argumentsSchema, filledTextSchema, shown, wordSchema } from './fields.ts';
import { kindOfJob } from './kind.ts';
import { processFields } from './process-fields.ts';

export const SHELLS = ['sh', 'bash', 'cmd', 'powershell'] as const;

const commandOptionsSchema = z
  .strictObject({
    // `true` and `false` are programs.
    command: z.preprocess(
      (value: TextOrSecret | TextOrSecret[] | boolean) =>
        typeof value === 'boolean' ? String(value) : value,
      z.union([filledTextSchema, argumentsSchema.min(1)]),
    ),
    shell: wordSchema
      .transform((shell) => SHELLS.find((name) => name === shell.toLowerCase()) ?? shell)
      .optional(),
    ...processFields,
  })
  .refine(({ command, shell }) => !(Array.isArray(command) && shell), {
    path: ['shell'],
    error: 'A command written as a list runs with no shell. Write it as text, or leave "shell" out.',
  })
  .refine(({ command }) => !Array.isArray(command) || command[0] !== '', {
    path: ['command', 0],
    error: 'The first item names the program, and cannot be empty.',
  });
export type CommandJob = z.output<typeof commandOptionsSchema>;

export const command = kindOfJob({
  options: commandOptionsSchema,
  main: 'command',
  flat: true,
  files: ['command', 'stdin'],
  summarize: (job) =>
    Array.isArray(job.command)
      ? job.command
          .map(shown)
          .map((word) => (/^\S+$/.test(word) ? word : JSON.stringify(word)))
          .join(' ')
      : shown(job.command),
});
