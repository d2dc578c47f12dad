import { Socket } from 'node:net';
import type { Transporter } from 'nodemailer';
import type { MailServer } from '../model/alarms/mail-server.ts';
import type { TextOrSecret } from '../model/secrets/secret.ts';

const USUAL_PORTS = { tls: 465, starttls: 587, none: 25 } as const;
const ANSWER_WITHIN_MS = 30_000;

/** What `security` and `port` come to when either is left out. The default never sends in the clear. */
function mailConnection(server: MailServer): { security: keyof typeof USUAL_PORTS; port: number } {
  const security = server.security ?? (server.port === USUAL_PORTS.tls ? 'tls' : 'starttls');
  return { security, port: server.port ?? USUAL_PORTS[security] };
}

function socketUntil(signal: AbortSignal): Socket {
  const socket = new Socket().on('error', () => {});
  const cut = (): void => void (signal.aborted && socket.destroy(signal.reason));
  signal.addEventListener('abort', cut, { once: true });
  return socket.on('connect', cut);
}

/**
 * A transport that sends as `server.from`. Messages cannot make it read files or URLs. With `signal` it
 * carries one message, and hangs up when that is aborted.
 */
export async function createMailTransport(
  server: MailServer,
  secrets: ReadonlyMap<string, string>,
  signal?: AbortSignal,
): Promise<Transporter> {
  const open = (text: TextOrSecret | undefined): string | undefined => {
    if (typeof text !== 'object') return text;
    const value = secrets.get(text.secret);
    if (value === undefined) throw new Error(`The mail server's secret "${text.secret}" is not set.`);
    return value;
  };
  const { security, port } = mailConnection(server);
  const { createTransport } = await import('nodemailer');
  return createTransport(
    {
      host: server.host,
      port,
      secure: security === 'tls',
      requireTLS: security === 'starttls',
      ignoreTLS: security === 'none',
      auth: server.user === undefined ? undefined : { user: open(server.user), pass: open(server.password) },
      socket: signal && socketUntil(signal),
      connectionTimeout: ANSWER_WITHIN_MS,
      greetingTimeout: ANSWER_WITHIN_MS,
      socketTimeout: 4 * ANSWER_WITHIN_MS,
      disableFileAccess: true,
      disableUrlAccess: true,
    },
    { from: server.from },
  );
}
