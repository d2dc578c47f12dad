import { beforeAll, expect, test } from 'vitest';
import { certificate } from '../jobs/servers.ts';
import { runCli } from '../support/cli.ts';
import { describeShared } from '../support/each-database.ts';
import { startMailbox, startWebhook } from '../support/mailbox.ts';
import { freePort } from '../support/postgres.ts';
import { until } from '../support/until.ts';
import { createDesk } from './desk.ts';
import { ADMIN, createOffice } from './office.ts';

describeShared('a test mail', () => {
  let office: Awaited<ReturnType<typeof createOffice>>;
  beforeAll(async () => {
    office = await createOffice('shared', { mail: { password: 'right-password' } });
    await office.belfry.keys.generate();
    await office.belfry.secrets.set({ name: 'smtp', value: 'right-password' });
    await office.belfry.secrets.set({ name: 'stale', value: 'old-password' });
  });
  async function outcomeWith(changes, to = ADMIN) {
    await office.belfry.settings.save({ mail: changes && { ...office.mailbox.settings, ...changes } });
    return (await office.belfry.deliveries.test({ to }))[0];
  }

  test("names the step that failed, in the server's words", async () => {
    expect((await outcomeWith(null)).failure.step).toBe('settings');
    expect((await outcomeWith({ port: await freePort() })).failure.step).toBe('connect');
    expect((await outcomeWith({ security: 'starttls' })).failure.step).toBe('secure');
    expect((await outcomeWith({ security: 'tls' })).failure.step).toBe('secure');
    expect((await outcomeWith({ password: { secret: 'stale' } })).failure).toEqual({
      step: 'login',
      error: '535 That is not the password',
    });
    expect((await outcomeWith({}, 'nobody@example.com')).failure).toEqual({
      step: 'recipient',
      error: '550 No such mailbox',
    });
    expect(await outcomeWith({})).toEqual({ to: ADMIN, sentBy: 'caller', failure: null });
    expect(office.mailbox.subjects(ADMIN)).toEqual(['This is a test']);
  });

  test.each(['tls', 'starttls'])(
    'goes by %s to a server that is trusted, and to no other',
    async (security) => {
      const { key, cert, certFile } = certificate();
      const { mails, settings } = await startMailbox({
        key,
        cert,
        secure: security === 'tls',
        password: 'right-password',
      });
      expect((await outcomeWith({ ...settings, security })).failure).toMatchObject({
        step: 'secure',
        error: expect.stringContaining('certificate'),
      });
      const { status } = await runCli(['mail', 'test'], {
        ...office,
        env: { NODE_EXTRA_CA_CERTS: certFile },
      });
      expect([status, mails.map(({ secure }) => secure)]).toEqual([0, [true]]);
    },
  );

  test('is sent by a Doer for a Talker that has no key, and leaves nothing behind', async () => {
    await office.belfry.settings.save({ mail: office.mailbox.settings });
    await office.doer();
    const { status, stderr } = await runCli(['mail', 'test', 'nobody@example.com'], { url: office.url });
    expect([status, stderr]).toEqual([
      1,
      'The test to nobody@example.com, sent by a Doer, failed at "Name the recipient": 550 No such mailbox\n',
    ]);
    expect(await outcomeWith({})).toMatchObject({ sentBy: 'doer', failure: null });
    expect(await office.db.query('select from belfry.deliveries')).toEqual([]);
  });
});

describeShared('notices', () => {
  let office: Awaited<ReturnType<typeof createOffice>>;
  beforeAll(async () => {
    office = await createOffice();
    await office.belfry.keys.generate();
    await office.doer();
  });
  const name = '<b>Pay</b> & "go" <!channel> Bcc: x@example.com, für';
  const job = { command: "printf '\\033[31m<script>1</script>\\033[0m\\n.\\nSubject: other\\n'; exit 3" };

  test('keep names and output as text in headers, HTML and each form of webhook', async () => {
    const hook = await startWebhook();
    await office.add({
      name,
      job,
      alarmTo: ['odd@example.com', `${hook.url}/json`, `${hook.url}/slack#slack`, `${hook.url}/teams#teams`],
    });
    const run = await office.run(name);
    const mail = await office.mail('odd', 1);
    expect(mail.subject).toBe(`[Belfry] Alarm: ${name} failed`);
    expect(mail.headers.has('bcc')).toBe(false);
    expect(mail.html).toContain('&lt;script&gt;1&lt;/script&gt;\n.\nSubject: other');
    expect(mail.html).not.toMatch(/<script|<b>Pay/);

    await office.quiet();
    const bodies = Object.fromEntries(hook.calls.map(({ path, body }) => [path, body]));
    expect(bodies['/json'].notices).toMatchObject([
      {
        event: 'raised',
        kind: 'error',
        task: name,
        runId: run.id,
        output: '<script>1</script>\n.\nSubject: other',
      },
    ]);
    expect(bodies['/slack'].text).toContain('&lt;!channel&gt;');
    expect(bodies['/slack'].text).not.toContain('<');
    expect(bodies['/teams'].attachments[0].content.body[0].inlines).toMatchObject([
      { type: 'TextRun', text: mail.subject },
    ]);
  });

  test('are tried again at a webhook that refuses, whose secret URL shows nowhere', async () => {
    const hook = await startWebhook();
    hook.answer = [503, 'Cannot take /hooks/t0ken now'];
    await office.belfry.secrets.set({ name: 'chat', value: `${hook.url}/hooks/t0ken` });
    await office.add({ name: 'hooked', job, alarmTo: [{ secret: 'chat' }, 'hooked@example.com'] });
    await office.run('hooked');
    await office.mail('hooked', 1);
    const failing = await until(async () =>
      (await office.belfry.deliveries.list({ unsent: true })).rows.find(({ error }) => error),
    );
    expect(failing).toMatchObject({
      recipient: 'the secret "chat"',
      error: '503 Service Unavailable: Cannot take *** now',
    });
    hook.answer = [200, 'ok'];
    await office.quiet();
    expect(hook.calls.filter(({ status }) => status === 200)).toHaveLength(1);
    expect(new Set(hook.calls.map(({ body }) => body.id)).size).toBe(1);
    const sent = (await office.belfry.deliveries.list()).rows.find(({ id }) => id === failing.id);
    expect(sent).toMatchObject({ sentAt: expect.any(String), failedStep: null, error: null });
  });

  test('go on after a refusal whose words are cut in the middle of a character', async () => {
    const hook = await startWebhook();
    hook.answer = [503, `x${'🔥'.repeat(200)}`];
    await office.add({ name: 'fiery', job, alarmTo: hook.url });
    await office.run('fiery');
    await until(async () =>
      (await office.belfry.deliveries.list({ unsent: true })).rows.find(({ error }) => error),
    );
    hook.answer = [200, 'ok'];
    await office.quiet();
    expect(hook.calls.at(-1).status).toBe(200);
  });

  test('slow down for a recipient who has had ten in ten minutes', async () => {
    for (const task of ['first', 'second'])
      await office.add({ name: task, job, alarmTo: 'busy@example.com' });
    await office.run('first');
    await office.quiet();
    await office.db.query(
      `insert into belfry.deliveries (address, recipient, due_at, sent_at)
       select address, recipient, due_at, sent_at from belfry.deliveries, generate_series(1, 9) where recipient ? 'busy@example.com'`,
    );
    await office.run('second');
    const {
      rows: [held],
    } = await office.belfry.deliveries.list({ unsent: true });
    expect(Date.parse(held.nextTryAt) - Date.parse(held.createdAt)).toBeGreaterThan(30_000);
    await office.belfry.deliveries.discard({ id: held.id });
    expect((await office.alarms({ task: 'second' }))[0].delivery).toBe('none');
  });
});

describeShared('webhooks on one host', () => {
  test('fail, are told of and recover one by one', async () => {
    const hook = await startWebhook();
    hook.answers = { '/hook': [500, 'Down'], '/hook-gone': [404, 'Gone'] };
    const alertTo = ['/hook', '/hook-gone', '/hook-well'].map((path) => hook.url + path);
    const desk = await createDesk('shared', { settings: { alertTo } });
    const heard = () =>
      hook.calls
        .filter(({ path }) => path === '/hook-well')
        .flatMap(({ body }) => body.notices.map(({ event, kind }) => `${event} ${kind}`));
    const open = async () => (await desk.alarms({ state: 'open' })).filter(({ kind }) => kind === 'delivery');
    await desk.add({ name: 'close', alarmTo: undefined });
    await desk.finish('close', 'error');
    for (let tries = 0; tries < 7; tries++) await desk.pass(31_000);
    expect(heard()).toEqual(['raised error', 'raised delivery', 'raised delivery']);
    const { rows: failing } = await desk.belfry.deliveries.list({ unsent: true });
    expect((await open()).map(({ target }) => target).sort()).toEqual(
      failing.map(({ recipient }) => recipient).sort(),
    );

    await desk.belfry.deliveries.discard({ id: failing.find(({ error }) => error.includes('Gone')).id });
    await desk.step();
    expect(await open()).toMatchObject([{ message: expect.stringContaining('Down') }]);
    hook.answers = {};
    await desk.pass(31_000);
    expect(await open()).toEqual([]);
    expect(heard().slice(3)).toEqual(['recovered delivery', 'recovered delivery']);
  });
});

describeShared('a copy of a database', () => {
  test('has none of the notices that the original had yet to send', async () => {
    const office = await createOffice();
    await office.mailbox.stop();
    const doer = await office.doer();
    await office.add({ name: 'close', job: { command: 'exit 1' } });
    await office.run('close');
    await doer.stop();
    expect((await office.belfry.deliveries.list({ unsent: true })).rows).toHaveLength(1);
    await office.db.query('select belfry.start_as_copy()');
    expect((await office.belfry.deliveries.list()).rows).toEqual([]);
  });
});
