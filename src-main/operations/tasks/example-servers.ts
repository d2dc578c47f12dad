import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo, Server, Socket } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { SMTPServer } from 'smtp-server';

export interface ExamplePorts {
  web: number;
  mail: number;
}

const MAILS_KEPT = 200;

/**
 * Stands in for the firm's web shop, head office and mail server, on loopback. They hold their ports until this
 * process ends, and never keep it alive. A port of 0 is any free one.
 */
export async function startExampleServers(folder: string, ports: ExamplePorts): Promise<ExamplePorts> {
  const web = webServer(folder);
  try {
    return { web: await listen(web, ports.web), mail: await listen(mailServer(folder), ports.mail) };
  } catch (error) {
    web.close();
    throw error;
  }
}

async function listen(server: Server, port: number): Promise<number> {
  server.unref().on('connection', (socket: Socket) => socket.unref());
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

function webServer(folder: string): Server {
  let shopDownUntil = 0;
  return createServer((request, response) => {
    const answer = (status: number, text: string): void => void response.writeHead(status).end(`${text}\n`);
    const [path, query] = (request.url ?? '').split('?');
    switch (`${request.method} ${path}`) {
      case 'GET /shop/health':
        return Date.now() < shopDownUntil
          ? answer(503, 'The shop is down.')
          : answer(200, 'The shop is open.');
      case 'POST /shop/outage':
        shopDownUntil = Date.now() + 1000 * Number(new URLSearchParams(query).get('seconds'));
        return answer(200, 'The drill has begun.');
      case 'PUT /primary/reports':
        return answer(503, 'This address is closed for repairs.');
      case 'PUT /fallback/reports':
        return void pipeline(request, createWriteStream(join(folder, 'head-office', 'report.txt'))).then(
          () => answer(201, 'The report is stored.'),
          (error: Error) => answer(500, error.message),
        );
      default:
        return answer(404, 'There is no such page.');
    }
  });
}

function mailServer(folder: string): Server {
  let count = 0;
  const smtp = new SMTPServer({
    disabledCommands: ['AUTH', 'STARTTLS'],
    disableReverseLookup: true,
    onData(message, _session, done): void {
      const file = join(folder, 'mailbox', `${(count++ % MAILS_KEPT) + 1}.eml`);
      pipeline(message, createWriteStream(file)).then(() => done(), done);
    },
  });
  // A sender that hangs up reports its own failure.
  smtp.on('error', () => {});
  return smtp.server;
}
