import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { SMTPServer } from 'smtp-server';
import { expect, test } from 'vitest';
import { Journal } from '../../src-main/doer/journal/journal.ts';
import { runCli } from '../support/cli.ts';
import { createTestDatabase } from '../support/database.ts';
import { describeShared } from '../support/each-database.ts';
import { freePort } from '../support/postgres.ts';
import { requireProgram } from '../support/programs.ts';

const faketime = requireProgram('faketime', 'apt-get install faketime');

async function doctor(options) {
  const { status, stdout } = await runCli(['doctor', '--json'], options);
  return { status, ...Object.fromEntries(JSON.parse(stdout).map((finding) => [finding.check, finding])) };
}

const says = (status, words) => ({ status, mend: expect.stringContaining(words) });

test('doctor exits 3 for a server that is away, and skips what needs it', async () => {
  expect(await doctor({ url: `postgres://me@127.0.0.1:${await freePort()}/none` })).toMatchObject({
    status: 3,
    home: { status: 'ok' },
    connection: says('problem', 'host and port'),
    spool: { status: 'skipped' },
  });
});

describeShared('doctor', () => {
  test('leads from an empty database to a login that works', async () => {
    const owner = await createTestDatabase('shared', { migrated: false });
    expect(await doctor(owner)).toMatchObject({ status: 1, schema: says('problem', 'db migrate') });
    await runCli(['db', 'migrate'], owner);
    const clerk = await owner.createLogin('clerk');
    expect(await doctor(clerk)).toMatchObject({ status: 1, schema: says('problem', 'user add') });
    await runCli(['user', 'add', clerk.login, '--role', 'Operator'], owner);
    expect(await doctor(clerk)).toMatchObject({
      status: 0,
      grants: { found: expect.stringContaining('run') },
      durability: says('warning', 'fsync'),
      scheduling: says('warning', 'belfry doer'),
    });
  });

  test('finds a mail server that is down, a lost key and unsent results', async () => {
    const at = await createTestDatabase();
    const port = await freePort();
    const mail = { host: '127.0.0.1', port, security: 'none', from: 'belfry@example.com' };
    await runCli(['apply', '-'], {
      ...at,
      stdin: JSON.stringify({ settings: { mail, alertTo: ['a@example.com'] } }),
    });
    await runCli(['secret', 'keygen'], at);
    const server = new SMTPServer({
      authOptional: true,
      disabledCommands: ['STARTTLS'],
      disableReverseLookup: true,
    });
    await once(server.listen(port, '127.0.0.1'), 'listening');
    expect(await doctor(at)).toMatchObject({
      status: 0,
      mail: { status: 'ok' },
      key: { status: 'ok' },
      spool: { status: 'ok' },
    });

    await new Promise((resolve) => server.close(resolve));
    rmSync(join(at.home, 'keys'), { recursive: true });
    const [{ id }] = await at.db.query('select id from belfry.installation');
    const journal = new Journal();
    journal.open(join(at.home, 'spool', id, '1'));
    journal.noteEnded([{ result: { id: 1, attempt: 1, status: 'done' }, chunks: [] }]);
    journal.close({ keep: true });
    expect(await doctor(at)).toMatchObject({
      status: 1,
      mail: says('problem', 'settings.mail'),
      key: says('warning', 'add-key'),
      spool: says('warning', 'Run a Doer'),
    });
  });

  test.skipIf(!faketime)('notices a wrong clock', async () => {
    const { clock } = await doctor({ ...(await createTestDatabase()), through: [faketime, '-f', '+5m'] });
    expect(clock).toMatchObject({ status: 'warning', found: expect.stringContaining('ahead of') });
  });
});
