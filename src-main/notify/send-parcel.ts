import { type DeliveryFailure, type DeliveryStep, isWebhook } from '../model/alarms/delivery.ts';
import type { MailServer } from '../model/alarms/mail-server.ts';
import type { Parcel } from '../model/alarms/notice.ts';
import type { Recipient } from '../model/alarms/recipient.ts';
import { messageOf } from '../model/errors.ts';
import { SecretMask } from '../model/masking/secret-mask.ts';
import { secretsNamedIn } from '../model/secrets/secret.ts';
import { callUrl } from './call-url.ts';
import { compose } from './compose.ts';
import { createMailTransport } from './mail-transport.ts';
import { messageHtml } from './message-html.ts';
import { messageText } from './message-text.ts';
import { webhookBody } from './webhook-body.ts';

export interface Route {
  recipient: Recipient;
  /** The group whose secret the recipient may be; null for one named in the settings. */
  secretGroup: string | null;
  mail: MailServer | undefined;
  open(names: string[], group: string | null): Promise<ReadonlyMap<string, string>>;
  signal?: AbortSignal;
}

export interface Attempt {
  byMail: boolean;
  failure?: DeliveryFailure;
}

/** Less than the minute for which a Doer holds a delivery. */
const LONGEST_ATTEMPT_MS = 45_000;

const STEP_OF_COMMAND: [RegExp, DeliveryStep][] = [
  [/^EDNS/, 'find'],
  [/^ETLS|STARTTLS|certificate|\b(SSL|TLS)\b/, 'secure'],
  [/^E(NO)?AUTH/, 'login'],
  [/MAIL FROM/, 'sender'],
  [/RCPT TO|^EENVELOPE/, 'recipient'],
  [/^EMESSAGE|DATA/, 'message'],
];

function mailFailure(error: unknown, secrets: Iterable<string>): DeliveryFailure {
  const { code, command, response } = error as { code?: string; command?: string; response?: string };
  const clues = `${code} ${command} ${response ? '' : messageOf(error)}`;
  const words = new SecretMask(secrets).hide(response ?? messageOf(error));
  return {
    step: STEP_OF_COMMAND.find(([pattern]) => pattern.test(clues))?.[1] ?? 'connect',
    error: words
      .replaceAll(/\p{Cc}+/gu, ' ')
      .trim()
      .slice(0, 1000),
  };
}

async function sendMail(
  address: string,
  parcel: Parcel,
  route: Route,
  signal: AbortSignal,
): Promise<DeliveryFailure | undefined> {
  if (!route.mail) throw new Error('No mail server is set. Add one under "mail" in the settings.');
  const secrets = await route.open(secretsNamedIn(route.mail), null);
  const transport = await createMailTransport(route.mail, secrets, signal);
  const message = compose(parcel);
  const hidden = [...secrets.values(), ...(address === route.recipient ? [] : [address])];
  return transport
    .sendMail({
      to: { name: '', address },
      subject: message.subject,
      text: messageText(message),
      html: messageHtml(message),
      messageId: `<${parcel.key}@belfry.invalid>`,
      headers: { 'Auto-Submitted': 'auto-generated' },
    })
    .then(
      () => undefined,
      (error) => mailFailure(error, hidden),
    );
}

/** Tries once, by mail or webhook. It never rejects. */
export async function sendParcel(parcel: Parcel, route: Route): Promise<Attempt> {
  const { recipient } = route;
  const stop = new AbortController();
  const abort = (): void => stop.abort(new Error('The server did not answer in time.'));
  const timer = setTimeout(abort, LONGEST_ATTEMPT_MS).unref();
  route.signal?.addEventListener('abort', abort);
  let byMail = false;
  try {
    const address =
      typeof recipient === 'string'
        ? recipient
        : ((await route.open([recipient.secret], route.secretGroup)).get(recipient.secret) ?? '').trim();
    byMail = !isWebhook(address);
    if (byMail) return { byMail, failure: await sendMail(address, parcel, route, stop.signal) };
    const url = new URL(address);
    return { byMail, failure: await callUrl(url, webhookBody(url, parcel), stop.signal) };
  } catch (error) {
    return { byMail, failure: { step: 'settings', error: messageOf(error) } };
  } finally {
    clearTimeout(timer);
    route.signal?.removeEventListener('abort', abort);
  }
}
