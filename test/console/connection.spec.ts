import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTestDatabase } from '../support/database.ts';
import { sharedPostgres, startPostgres } from '../support/postgres.ts';
import { saveTasks } from './support/arrange.ts';
import { expect, test } from './support/console.ts';

const nightly = { name: 'nightly-backup', schedule: { daily: { at: '2:00' } }, job: { wait: '0s' } };

test('a console that is cut off keeps its data, marks it stale, and recovers', async ({ launch }) => {
  const server = await startPostgres();
  const { url } = await createTestDatabase('shared', { server });
  const window = await launch({ database: url });
  const { page } = window;
  await saveTasks(window.api, nightly);
  const upcoming = page.getByRole('region', { name: 'Coming next' });
  await expect(upcoming).toContainText('nightly-backup');
  await expect(page.getByText('No Doer is alive.')).toBeVisible();

  await server.stop('immediate');
  await expect(page.getByRole('alert')).toContainText('The database is away. What you see is from');
  await page.getByRole('button', { name: 'Refresh' }).click();
  await expect(page.getByRole('contentinfo')).toContainText('Stale');
  await expect(upcoming).toContainText('nightly-backup');
  await window.expectAccessible();

  const early = await launch({ database: url, connected: false });
  await expect(early.page.getByText('The database could not be opened')).toBeVisible();
  await early.expectAccessible();

  await server.start();
  await expect(page.getByRole('contentinfo')).not.toContainText('Stale');
  await saveTasks(window.api, { ...nightly, name: 'added-afterwards' });
  await expect(upcoming).toContainText('added-afterwards');
  await expect(early.page.getByRole('region', { name: 'Coming next' })).toContainText('added-afterwards');
});

test('a login is asked for its password, and told which right it lacks', async ({ launch }) => {
  const database = await createTestDatabase();
  const { login, url } = await database.createLogin('auditor', 'correct horse');
  const owner = await launch({ database: database.url });
  await saveTasks(owner.api, nightly);
  await owner.api.settings.save({ heartbeat: '300ms' });
  await owner.api.users.add({ login, roles: [{ role: 'Auditor' }] });
  const { run } = await owner.api.runs.request({ task: nightly.name });

  const window = await launch({ database: url, connected: false });
  const { page } = window;
  await page.getByLabel('Password').fill('wrong');
  await page.keyboard.press('Enter');
  await expect(page.getByText('did not accept the password')).toBeVisible();
  await window.expectAccessible();
  await page.getByLabel('Password').fill('correct horse');
  await page.keyboard.press('Enter');

  await page.getByRole('region', { name: 'Running now' }).getByRole('link', { name: nightly.name }).click();
  const kill = page.getByRole('button', { name: 'Kill' });
  await expect(kill).toBeDisabled();
  await page.keyboard.press('Tab');
  await kill.focus();
  await expect(page.getByRole('tooltip')).toHaveText(`${login} lacks the right “kill”.`);

  await owner.api.users.add({ login, roles: [{ role: 'Operator' }] });
  await expect(kill).toBeEnabled();
  await kill.click();
  await page.getByRole('dialog').getByRole('button', { name: 'Kill' }).click();
  await expect.poll(async () => (await owner.api.runs.get({ id: run.id })).message).toContain(login);

  const main = page.getByRole('main');
  const roles = [{ role: 'Auditor' }, { role: 'Operator' }];
  const heading = page.getByRole('heading', { level: 1 });
  for (const shutOut of [
    () => owner.api.users.change({ login, remove: roles }),
    () => owner.api.users.remove({ login }),
  ]) {
    await shutOut();
    await expect(main.getByText('This login holds no role in Belfry')).toBeVisible();
    await expect(main.getByText(nightly.name).filter({ visible: true })).toHaveCount(0);
    await owner.api.users.add({ login, roles });
    await expect(heading).toHaveText(nightly.name);
  }

  const server = await sharedPostgres();
  const dropConnections = () =>
    server.admin(`select pg_terminate_backend(pid) from pg_stat_activity where usename = '${login}'`);
  await window.api.users.setPassword({ password: 'battery staple' });
  await dropConnections();
  await saveTasks(owner.api, { ...nightly, name: 'added-afterwards' });
  await window.go('Tasks');
  await expect(page.getByRole('grid')).toContainText('added-afterwards');

  await server.admin(`alter role ${login} password 'changed elsewhere'`);
  await dropConnections();
  await expect(main.getByText('The database refuses this login')).toBeVisible();
  await expect(page.getByRole('grid')).toBeHidden();
  await window.expectAccessible();
  await page.getByLabel('Password').fill('changed elsewhere');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('grid')).toContainText('added-afterwards');

  await owner.api.users.change({ login, remove: roles, add: [{ role: 'Doer' }] });
  await window.go('Alarms');
  await expect(main).toContainText(`${login} lacks the right “view”.`);
});

test('database and mode switch without a restart, and a failed switch changes nothing', async ({
  launch,
}) => {
  const [shared, empty] = [
    await createTestDatabase(),
    await createTestDatabase('shared', { migrated: false }),
  ];
  const window = await launch();
  const { page, api } = window;
  await expect.poll(() => window.title()).toBe('Belfry – Embedded database – Doer');
  await saveTasks(api, nightly);

  expect(await window.call('connect', { database: empty.url })).toHaveProperty('failure');
  await expect(page.getByRole('region', { name: 'Doer health' })).toContainText('1 alive');

  await window.go('Connections');
  await page.getByRole('button', { name: 'New connection' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Shared');
  await page.getByRole('textbox', { name: 'Host' }).fill(shared.url);
  await page.getByRole('button', { name: 'Save and connect' }).click();
  const question = page.getByRole('dialog', { name: 'Switch to Shared?' });
  await expect(question).toBeVisible();
  await question.getByRole('button', { name: 'Cancel' }).click();
  expect(await api.profiles.list()).toHaveLength(1);
  await page.getByRole('button', { name: 'Save and connect' }).click();
  await question.getByRole('button', { name: 'Switch' }).click();
  await expect.poll(() => window.title()).toBe('Belfry – Shared – Talker');
  await expect(page.getByText('Welcome to Belfry')).toBeVisible();
  await page.getByRole('button', { name: 'Run jobs here' }).click();
  await expect.poll(async () => (await api.doers.list()).map(({ status }) => status)).toEqual(['alive']);

  await page.getByRole('contentinfo').getByRole('button', { name: 'Doer' }).click();
  await page.getByRole('menuitem', { name: 'Talker' }).click();
  await expect(page.getByText('No Doer is alive.')).toBeVisible();
});

test('an empty PostgreSQL database is set up from the console', async ({ launch }) => {
  const { url } = await createTestDatabase('shared', { migrated: false });
  const { page } = await launch({ database: url, connected: false });
  await page.getByRole('button', { name: 'Set it up…' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Set up' }).click();
  await expect(page.getByText('Welcome to Belfry')).toBeVisible();
});

test('a heartbeat on which nothing changed costs one query', async ({ launch }) => {
  const server = await startPostgres(["log_statement = 'all'"]);
  const window = await launch({ database: (await createTestDatabase('shared', { server })).url });
  await saveTasks(window.api, nightly);
  await window.api.settings.save({ heartbeat: '100ms' });
  await window.go('Tasks');
  await expect(window.page.getByRole('grid')).toContainText(nightly.name);
  const statements = () =>
    readFileSync(join(server.folder, 'server.log'), 'utf8').match(/(statement|execute \S+): .*/g);
  await expect
    .poll(() =>
      statements()
        .slice(-20)
        .filter((text) => !text.includes('belfry.pulse(')),
    )
    .toEqual([]);
});
