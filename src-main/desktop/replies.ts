import type { Reply } from '../../src-preload/bridge.ts';
import { BelfryError, messageOf } from '../model/errors.ts';

/** Does some work for another process, and gives its result or its failure as plain data. */
export async function replyTo(work: () => unknown): Promise<Reply> {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof BelfryError) {
      const { kind, reason, problems, remedy } = error;
      return { failure: { kind, message: reason, problems, remedy } };
    }
    console.error(error);
    return { failure: { message: messageOf(error) } };
  }
}
