import * as z from 'zod';

const LONGEST_NAME = 200;

/** The name of a task, group, lock, label, secret or holiday set. */
export const nameSchema = z
  .string()
  .trim()
  .normalize()
  .min(1, 'A name cannot be empty.')
  .max(LONGEST_NAME, `A name can have at most ${LONGEST_NAME} characters.`)
  .regex(/^\P{Cc}*$/u, 'A name cannot hold a line break or another control character.');
