import type { Problem } from '../errors.ts';
import { quote } from '../problem-words.ts';
import { isWebhook } from './delivery.ts';
import type { Recipient } from './recipient.ts';

const LOCAL_MAILBOX = /^[\p{L}\p{N}_.+-]+$/u;
const MAIL_ADDRESS = /^[^@:/][^@:]*@([\p{L}\p{M}\p{N}_-]+(\.[\p{L}\p{M}\p{N}_-]+)*\.?|\[.+\])$/u;
/** A name may stand beside the address, in any of the ways that mail allows. */
const HOLDS_MAIL_ADDRESS = /[^\s@<>]@[^\s@<>]/;

// These are checked when an address is written, and not by the schemas. Those also read what is stored, and
// a task must not stop running over an address that an earlier version accepted.

/** Why nothing could ever be sent there. */
export function recipientFault(recipient: Recipient): string | undefined {
  if (typeof recipient !== 'string') return undefined;
  const isUsable = isWebhook(recipient)
    ? URL.canParse(recipient)
    : LOCAL_MAILBOX.test(recipient) || MAIL_ADDRESS.test(recipient);
  if (isUsable) return undefined;
  return `${quote(recipient)} is not a mail address, or a webhook URL that starts with https:// or http://.`;
}

export function recipientProblems(
  path: Problem['path'],
  written: Recipient[] | null | undefined,
  stored: Recipient[] | undefined,
): Problem[] {
  return (written ?? []).flatMap((recipient, index) => {
    const message = stored?.includes(recipient) ? undefined : recipientFault(recipient);
    return message ? [{ path: [...path, index], message }] : [];
  });
}

export function senderProblems(
  path: Problem['path'],
  written: string | undefined,
  stored: string | undefined,
): Problem[] {
  if (written === undefined || written === stored || HOLDS_MAIL_ADDRESS.test(written)) return [];
  const forms = 'Write belfry@example.com, or Belfry <belfry@example.com>.';
  return [{ path, message: `${quote(written)} is not a mail address. ${forms}` }];
}
