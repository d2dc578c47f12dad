import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '../../src-main/library/connect.ts';
import { createTestDatabase } from '../support/database.ts';
import { tempFolder } from '../support/scratch.ts';
import { type Console, expect, test } from './support/console.ts';

async function createTeam() {
  const database = await createTestDatabase('shared');
  const owner = await connect({ database: database.url, home: database.home });
  for (const [name, group] of [
    ['month-end-close', 'Finance'],
    ['badge-export', 'Facilities'],
  ]) {
    await owner.tasks.save({ task: { name, group, job: { command: 'true' } } });
  }
  await owner.close();
  return database;
}

async function choose({ page }: Console, field: RegExp, option: string) {
  await page.getByRole('dialog').getByRole('button', { name: field }).last().click();
  await page.getByRole('option', { name: option, exact: true }).click();
}

test('an Admin makes a role, adds a user, sets a secret, and finds it all in the audit trail', async ({
  launch,
}) => {
  const { url, db } = await createTeam();
  const c = await launch({ database: url, args: ['--talker'] });
  const { page } = c;
  const login = `clerk_${Date.now()}`;

  await c.go('Users and roles');
  await page.getByRole('tab', { name: 'Roles' }).click();
  await page.getByRole('button', { name: 'New role' }).click();
  await page.getByRole('dialog').getByText('Run, rerun').click();
  await page.keyboard.press('Escape');
  const discarding = page.getByRole('dialog', { name: 'Discard your changes?' });
  await discarding.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Starter');
  await c.expectAccessible();
  await page.getByRole('button', { name: 'Create role' }).click();
  await expect(page.getByRole('row', { name: 'Starter' })).toContainText('view, run');
  await c.expectAccessible();

  await page.getByRole('tab', { name: 'Users' }).click();
  await page.getByRole('button', { name: 'Add user' }).click();
  await page.getByRole('textbox', { name: 'Login' }).fill(login);
  await page.getByText('Create this login').click();
  await page.getByLabel('Password').fill('a long password');
  await page.getByLabel('Once more').fill('a long password');
  await choose(c, /Operator Role/, 'Starter');
  await choose(c, /For$/, 'Finance');
  await c.expectAccessible();
  await page.getByRole('dialog').getByRole('button', { name: 'Add user' }).click();
  await expect(page.getByRole('row', { name: login })).toContainText('Starter for Finance');
  await c.expectAccessible();

  await c.go('Secrets');
  await c.expectAccessible();
  await page.getByRole('button', { name: 'Make the key' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Make the key' }).click();
  await expect(page.getByRole('dialog')).toContainText(join(c.home, 'keys'));
  await page.getByRole('button', { name: 'Copy its path' }).click();
  await expect(page.getByText('has no key yet')).toBeHidden();
  await page.getByRole('button', { name: 'New secret' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('ledger');
  await page.getByRole('textbox', { name: 'Value' }).focus();
  await c.paste('correct horse\nbattery\n');
  await expect(page.getByRole('textbox', { name: 'Value' })).toHaveValue('correct horse\nbattery\n');
  await choose(c, /For$/, 'Finance');
  await c.expectAccessible();
  await page.getByRole('button', { name: 'Seal and save' }).click();
  await expect(page.getByRole('row', { name: 'ledger' })).toContainText('Finance');
  const job = { command: 'true', env: { A: { secret: 'ledger' }, B: { secret: 'bank-token' } } };
  await c.api.tasks.save({ task: { name: 'pay-run', group: 'Finance', job } });
  await expect(page.getByRole('row', { name: 'bank-token' })).toContainText('Not set');
  await c.expectAccessible();
  expect(JSON.stringify(await db.query('select * from belfry.secrets'))).not.toContain('correct horse');

  await c.go('Audit');
  await page.getByRole('row', { name: 'user.add' }).click();
  await expect(page.getByRole('region', { name: 'Audit record' })).toContainText('role: Starter');
  await c.expectAccessible();
  await page.getByRole('searchbox', { name: 'Subject' }).fill('ledger');
  await expect(page.getByRole('row')).toHaveText([/Time/, /secret\.create/]);
  const file = join(tempFolder(), 'audit.json');
  await c.pickFiles(file);
  await page.getByRole('button', { name: 'Export' }).click();
  await page.getByRole('menuitem', { name: 'As JSON' }).click();
  await expect(page.getByText('Saved 1 record.')).toBeVisible();
  expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject([{ action: 'secret.create', login: 'owner' }]);
});

test('an Operator connects by a profile, sees one group, and is told which right a button lacks', async ({
  launch,
}) => {
  const database = await createTeam();
  const { login, url } = await database.createLogin('operator', 'open sesame');
  await database.db.query('select belfry.change_user($1)', [
    { login, add: [{ role: 'Operator', group: 'Finance' }] },
  ]);
  const c = await launch({ args: ['--talker'] });
  const { page } = c;

  await c.go('Connections');
  await page.getByRole('button', { name: 'New connection' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Finance');
  await page.getByRole('textbox', { name: 'Host' }).fill(url);
  await expect(page.getByRole('textbox', { name: 'Login' })).toHaveValue(login);
  await page.getByLabel('Password').fill('not the password');
  await page.getByRole('button', { name: 'Test' }).click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('password authentication failed');
  await page.getByLabel('Password').fill('open sesame');
  await page.getByRole('button', { name: 'Test' }).click();
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('PostgreSQL');
  await c.expectAccessible();
  await page.getByRole('button', { name: 'Save only' }).click();
  await page.getByRole('row', { name: 'Finance' }).getByRole('button', { name: 'Connect' }).click();
  await page.getByLabel('Password').fill('open sesame');
  await page.getByRole('button', { name: 'Log in' }).click();
  await expect(page.getByText('Connected to Finance.')).toBeVisible();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Overview');
  await c.go('Connections');
  await expect(page.getByRole('row', { name: 'Finance' })).toContainText(/Connected.*Opens at start/);
  await c.expectAccessible();
  await page.getByRole('button', { name: 'Actions on Finance' }).click();
  await page.getByRole('menuitem', { name: 'Change', exact: true }).click();
  await page.getByRole('textbox', { name: 'Database' }).fill('no_such_database');
  await page.getByLabel('Password').fill('open sesame');
  await page.getByRole('button', { name: 'Save and connect' }).click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('no_such_database');
  await page.getByRole('button', { name: 'Cancel' }).click();
  expect(JSON.parse(readFileSync(join(c.home, 'profiles.json'), 'utf8'))).toEqual({
    chosen: 'Finance',
    profiles: [{ name: 'Finance', url }],
  });

  for (const [screen, button, right] of [
    ['Users and roles', 'Add user', 'roles'],
    ['Secrets', 'New secret', 'secrets'],
    ['Tasks', 'New task', 'edit'],
  ]) {
    await c.go(screen);
    const control = page.getByRole('main').getByRole('button', { name: button }).first();
    await expect(control).toBeDisabled();
    await page.keyboard.press('Tab');
    await control.focus();
    await expect(page.getByRole('tooltip')).toHaveText(`${login} lacks the right “${right}”.`);
    await c.expectAccessible();
  }
  await expect(page.getByRole('row', { name: 'month-end-close' })).toBeVisible();
  await expect(page.getByText('badge-export')).toBeHidden();
  await c.go('Audit');
  await expect(page.getByText(`${login} lacks the right "audit".`)).toBeVisible();

  await database.db.query('select belfry.change_user($1)', [
    { login, add: [{ role: 'Auditor', group: 'Finance' }] },
  ]);
  await expect(page.getByRole('row', { name: 'task.create' })).toHaveText([/month-end-close/]);
});
