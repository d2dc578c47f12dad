import { BelfryError } from '../src-main/model/errors.ts';
import type { Reply } from './bridge.ts';

/** A reply's value. A failure is thrown as the error that it was. */
export function valueOfReply(reply: Reply): unknown {
  if ('value' in reply) return reply.value;
  const { kind, message, problems } = reply.failure;
  throw kind ? new BelfryError(kind, message, { problems }) : new Error(message);
}
