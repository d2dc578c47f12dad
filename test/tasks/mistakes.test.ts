import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { createTeam } from '../security/stage.ts';
import { runCli } from '../support/cli.ts';
import { createFirm } from '../support/firm.ts';
import { freePort } from '../support/free-port.ts';
import { cleanUpLater } from '../support/scratch.ts';
import { until } from '../support/until.ts';

const job = { command: 'true' };
const fileOf = (content) => ({ name: 'tasks.json', bytes: Buffer.from(JSON.stringify(content, null, 1)) });

test('an address that nothing can be sent to or from is refused where it is written', async () => {
  const { belfry, add } = await createFirm();
  const mail = (from) => belfry.settings.save({ mail: { host: 'smtp', from } });
  await expect(mail('not an address')).rejects.toMatchObject({ problems: [{ path: ['mail', 'from'] }] });
  await mail('"Belfry, Ops" <belfry@example.com>');

  for (const to of ['htps:/127.0.0.1/x', 'https:/host/x', 'hooks.example.com/x', 'mailto:a@b.c', 'a@b..c']) {
    const refusal = `"${to}" is not a mail address`;
    await expect(belfry.settings.save({ alertTo: to })).rejects.toThrow(`alertTo[0]: ${refusal}`);
    await expect(belfry.settings.save({ summaryTo: to })).rejects.toThrow(refusal);
    await expect(belfry.settings.save({ monitoring: { heartbeatUrl: to } })).rejects.toThrow('http');
    await expect(belfry.deliveries.test({ to })).rejects.toThrow(refusal);
    await expect(add({ name: 'a', job, alarmTo: to })).rejects.toThrow(`alarmTo[0]: ${refusal}`);
  }
  await expect(belfry.files.apply({ file: fileOf({ settings: { alertTo: 'htps:/x' } }) })).rejects.toThrow(
    /^tasks.json:3: /,
  );
  await add({
    name: 'a',
    job,
    alarmTo: ['root', "o'neil+x@bücher.example", 'a/b@localhost', 'a@[10.0.0.1]'],
  });
});

test('such an address that is stored already stops no run, edit or apply', async () => {
  const firm = await createFirm();
  const { belfry, db } = firm;
  const definition = { name: 'old', job, alarmTo: ['htps:/127.0.0.1/x'] };
  const settings = { mail: { host: 'smtp', from: 'not an address' }, summaryTo: definition.alarmTo };
  await db.query('select belfry.apply_changes($1::text::jsonb)', [
    JSON.stringify({ tasks: [{ definition, timezone: 'UTC' }], settings }),
  ]);
  await firm.edit('old', { description: 'Edited' });
  const { text } = await belfry.files.export();
  await belfry.files.apply({ file: { name: 'tasks.yaml', bytes: Buffer.from(text) } });
  await firm.doer();
  expect(await firm.ended(await firm.request('old'))).toMatchObject({ status: 'done' });
});

test('a metrics port in use is warned of, and alerts until it is free', async () => {
  const { belfry, doer } = await createFirm();
  const port = await freePort();
  const squatter = createServer().listen(port, '127.0.0.1');
  cleanUpLater(() => squatter.close());
  await once(squatter, 'listening');
  await doer({ name: 'here' });

  const settings = { monitoring: { metrics: port } };
  expect(await belfry.settings.warnings({ monitoring: { metrics: await freePort() } })).toEqual([]);
  const { notes } = await belfry.files.apply({ file: fileOf({ settings }) });
  expect(notes).toEqual([{ where: 'The settings', text: expect.stringContaining('the port is in use') }]);
  const alert = async () => (await belfry.alarms.list()).rows.find(({ kind }) => kind === 'metrics');
  expect(await until(alert)).toMatchObject({ target: 'here', resolvedAt: null });

  squatter.close();
  await until(async () => (await belfry.alarms.list({ state: 'resolved' })).rows.length > 0);
  expect((await fetch(`http://127.0.0.1:${port}/metrics`)).status).toBe(200);
  expect(await belfry.settings.warnings(settings)).toEqual([]);
});

test('a group in the wrong letter case gets no role or secret, and tasks only with a warning', async () => {
  const { belfry, add, user } = await createTeam();
  await add({ name: 'pay', group: 'Finance', job });
  const refusal = 'There is no group "finance". Did you mean "Finance"?';
  const { login } = await user('Operator', 'No tasks yet');
  const roles = [{ role: 'Manager', group: 'finance' }];
  await expect(belfry.users.add({ login, roles })).rejects.toThrow(refusal);
  await expect(belfry.users.change({ login, add: roles })).rejects.toThrow(refusal);
  await expect(belfry.secrets.set({ name: 's', value: 'v', group: 'finance' })).rejects.toThrow(refusal);

  const text = expect.stringContaining('is not the group "Finance"');
  expect((await add({ name: 'tax', group: 'FINANCE', job })).warnings).toEqual([{ tasks: ['tax'], text }]);
  await belfry.tasks.delete({ names: ['tax'] });
  const file = fileOf({ tasks: [{ name: 'tax', group: 'finance', job }] });
  expect((await belfry.files.apply({ file })).notes).toEqual([{ where: 'tax', text }]);
  expect((await belfry.files.apply({ file })).notes).toEqual([]);
  await belfry.users.change({ login, add: roles });
});

test('whoever starts a task is warned of an unset secret, another OS, or a Doer that is not there', async () => {
  const team = await createTeam();
  const { belfry } = team;
  await belfry.keys.generate();
  await team.doer({ name: 'here' });
  const tasks = [
    { name: 'keyed', job: { ...job, env: { A: { secret: 'ledger' } } } },
    { name: 'batch', job: { composite: [job, { command: 'dir', shell: 'cmd' }] } },
    { name: 'placed', job: { command: 'dir', shell: 'cmd' }, runOn: 'windows' },
    { name: 'plain', job: { ...job, user: 'nobody' }, runOn: 'HERE' },
  ];
  const { notes } = await belfry.files.apply({ file: fileOf({ tasks }), dryRun: true });
  expect(notes.map(({ where }) => where)).toEqual(['The secret "ledger"', 'batch', 'placed']);
  await belfry.files.apply({ file: fileOf({ tasks: tasks.map((task) => ({ ...task, suspended: true })) }) });

  // An Operator may not list secrets.
  const operator = await team.user('Operator');
  const { warnings } = await operator.belfry.tasks.activate({ group: '', dryRun: true });
  expect(warnings).toEqual([
    { tasks: ['keyed'], text: expect.stringContaining('"ledger" is not set'), remedy: 'set-secret' },
    { tasks: ['batch'], text: expect.stringContaining('needs Windows, and fails on the Doer "here"') },
    { tasks: ['placed'], text: expect.stringContaining('OS or label "windows"') },
  ]);
  expect(await runCli(['activate', 'keyed'], team)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/keyed: The secret "ledger" is not set.* "belfry secret set"/),
  });
  expect((await team.edit('keyed', { description: 'Edited' })).warnings).toEqual([warnings[0]]);
  expect((await belfry.tasks.why({ name: 'keyed' })).warnings).toEqual([warnings[0]]);
  const flows = [{ name: 'night', schedule: { daily: { at: '01:00' } }, steps: [tasks[0]] }];
  await belfry.files.apply({ file: fileOf({ flows }) });
  await belfry.tasks.suspend({ names: ['night'] });
  expect((await belfry.tasks.activate({ names: ['night'] })).warnings).toMatchObject([
    { tasks: ['night/keyed'] },
  ]);
  await belfry.secrets.set({ name: 'ledger', value: 'a long value' });
  expect((await belfry.tasks.why({ name: 'keyed' })).warnings).toEqual([]);
});

test('the notes of an import stay on the tasks that they bear on', async () => {
  const { belfry } = await createFirm();
  const crontab = '@daily /bin/first\nRANDOM_DELAY=5\n# Nightly copy\n@daily /bin/second a\\\\b\n';
  const files = [{ name: 'tab', bytes: Buffer.from(crontab) }];
  await belfry.files.importCrontab({ files });
  const { rows } = await belfry.tasks.list({ sort: 'name' });
  expect(rows.map(({ definition }) => definition.description)).toEqual([
    undefined,
    expect.stringMatching(
      /^Nightly copy\n\nNotes from the import:\n- RANDOM_DELAY .*\n- Two backslashes .*$/,
    ),
  ]);
  const again = await belfry.files.importCrontab({ files });
  expect(again.changes.map(({ change }) => change)).toEqual(['none', 'none']);
});
