import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { freePort } from './postgres.ts';
import { cleanUpLater } from './scratch.ts';
import { until } from './until.ts';

/** A real SMTP server on loopback, which can go away and come back. With `password`, it wants a login. */
export async function startMailbox({ password = undefined, ...options } = {}) {
  const port = await freePort();
  const mails = [];
  let server: SMTPServer | undefined;

  async function start() {
    server = new SMTPServer({
      authOptional: !password,
      allowInsecureAuth: true,
      disableReverseLookup: true,
      disabledCommands: options.key ? [] : ['STARTTLS'],
      closeTimeout: 1,
      onAuth: (login, _session, done) =>
        login.password === password
          ? done(null, { user: login.username })
          : done(new Error('That is not the password')),
      onRcptTo: ({ address }, _session, done) =>
        done(address.startsWith('nobody') ? new Error('No such mailbox') : null),
      async onData(stream, { envelope, secure }, done) {
        mails.push({
          ...(await simpleParser(stream)),
          secure,
          to: envelope.rcptTo.map(({ address }) => address).join(),
        });
        done();
      },
      ...options,
    }).on('error', () => {});
    await new Promise((resolve) => server.listen(port, '127.0.0.1', resolve));
  }
  const stop = () => new Promise((resolve) => server.close(resolve));
  await start();
  cleanUpLater(stop);

  const login = password ? { user: 'belfry', password: { secret: 'smtp' } } : {};
  const to = (address) => mails.filter((mail) => mail.to === address);
  return {
    mails,
    start,
    stop,
    settings: { host: '127.0.0.1', port, security: 'none', from: 'Belfry <belfry@example.com>', ...login },
    subjects: (address) => to(address).map(({ subject }) => subject.replace('[Belfry] ', '')),
    /** The recipient's mail with this number, counted from 1, once it has come. */
    nth: (address, number) => until(() => to(address)[number - 1]),
  };
}

/** A web server on loopback that notes each request. Set `answer`, or a path's in `answers`, to make it refuse. */
export async function startWebhook() {
  const hook = { url: '', calls: [], answer: [200, 'ok'], answers: {} };
  const server = createServer(async (request, response) => {
    const [status, text] = hook.answers[request.url] ?? hook.answer;
    hook.calls.push({
      path: request.url,
      status,
      body: request.method === 'POST' ? await json(request) : undefined,
    });
    response.writeHead(status).end(text);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  cleanUpLater(() => server.close().closeAllConnections());
  hook.url = `http://127.0.0.1:${server.address().port}`;
  return hook;
}
