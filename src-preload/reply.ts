import { BelfryError } from '../src-main/model/errors.ts';
import type { Reply } from './bridge.ts';

/** A reply's value. A failure is thrown as the error that it was, with its remedy in the console's words. */
export function valueOfReply(reply: Reply): unknown {
  if ('value' in reply) return reply.value;
  const { kind, message, ...details } = reply.failure;
  throw kind ? new BelfryError(kind, message, { ...details, shownIn: 'console' }) : new Error(message);
}
