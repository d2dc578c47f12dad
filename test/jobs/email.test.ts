// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a job names a run value

import { writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/scratch.ts';
import { until } from '../support/until.ts';
import { jobRunnerForTests, NEVER_MS } from './harness.ts';
import { listen } from './servers.ts';

const { run, start } = jobRunnerForTests({ graceMs: NEVER_MS });
const folder = tempFolder();
const inbox = [];
let stalled = false;
const server = new SMTPServer({
  allowInsecureAuth: true,
  disabledCommands: ['STARTTLS'],
  disableReverseLookup: true,
  closeTimeout: 1,
  onAuth: ({ password }, _session, done) =>
    password === 'mail-pw' ? done(null, { user: 1 }) : done(new Error('Wrong password')),
  onRcptTo({ address }, _session, done) {
    if (address.startsWith('slow')) stalled = true;
    else done(address.startsWith('nobody') ? new Error('No such user') : null);
  },
  async onData(stream, { envelope }, done) {
    inbox.push({ to: envelope.rcptTo.map(({ address }) => address), raw: await text(stream) });
    done();
  },
}).on('error', () => {});
const mail = {
  host: '127.0.0.1',
  port: await listen(server),
  security: 'none',
  from: 'belfry@example.com',
  user: 'belfry',
  password: { secret: 'smtp' },
};
const extras = { mail, secrets: { smtp: 'mail-pw' } };
const email = { to: 'ops@example.com', subject: 'Close of ${BELFRY_BUSINESS_DATE}', text: 'It is done.' };

test('a mail arrives with its attachments, and its Bcc unseen', async () => {
  writeFileSync(`${folder}/2030-03-31.bin`, Buffer.from([0, 255, 1]));
  const attachments = [`${folder}/\${BELFRY_BUSINESS_DATE}.bin`, { name: 'note.txt', text: 'A note' }];
  expect((await run({ email, bcc: 'audit@example.com', attachments }, extras)).status).toBe('done');
  const { to, raw } = inbox.at(-1);
  expect(to).toEqual(['ops@example.com', 'audit@example.com']);
  for (const part of [
    'From: belfry@example.com',
    'Subject: Close of 2030-03-31',
    'It is done.',
    '2030-03-31.bin',
    'AP8B',
    'note.txt',
  ])
    expect(raw).toContain(part);
  expect(raw).not.toContain('audit@');
});

test('a line break in the subject adds no header', async () => {
  await run({ email: { ...email, subject: 'a\r\nBcc: thief@example.com' } }, extras);
  expect(inbox.at(-1).raw).not.toMatch(/^Bcc:/m);
});

test.each([
  [{}, { mail: undefined }, 'No mail server is set'],
  [{}, { secrets: { smtp: 'other' } }, 'Wrong password'],
  [{}, { mail: { ...mail, security: undefined } }, 'STARTTLS'],
  [{ attachments: '/no/such.csv' }, {}, 'There is no file /no/such.csv to attach.'],
  [{ cc: 'nobody@example.com' }, {}, 'refused nobody@example.com'],
  [
    { to: '${BELFRY_TARGET}@example.com' },
    { run: { target: 'a@b.example, c' } },
    'cannot be used as part of a mail address',
  ],
])('a failure names its cause (%#)', async (options, changes, message) => {
  expect(await run({ email: { ...email, ...options } }, { ...extras, ...changes })).toMatchObject({
    status: 'error',
    message: expect.stringContaining(message),
  });
});

test('a kill hangs up on a server that has stalled', async () => {
  const job = start({ email: { ...email, to: 'slow@example.com' } }, extras);
  await until(() => stalled);
  job.running.kill();
  expect(await job.ended).toMatchObject({ status: 'killed', message: expect.stringContaining('far end') });
});
