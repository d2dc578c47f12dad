import { once } from 'node:events';
import { createServer } from 'node:net';
import { createTeam } from '../security/stage.ts';
import { createTestDatabase } from '../support/database.ts';
import { freePort } from '../support/free-port.ts';
import { cleanUpLater } from '../support/scratch.ts';
import { expect, test } from './support/console.ts';

test('the console catches mistakes, advises in its own words, and starts a Manager in their group', async ({
  launch,
}) => {
  const team = await createTeam();
  const job = { command: 'dir', shell: 'cmd', env: { KEY: { secret: 'ledger' } } };
  await team.add({ name: 'pay', group: 'Finance', job, suspended: true });
  await team.add({ name: 'report', group: 'Finance', job: { command: 'true' }, after: 'pay' });
  await team.doer({ name: 'here' });
  const c = await launch({ database: team.url });
  const { page } = c;
  const dialog = page.getByRole('dialog');
  const button = (name, within = page) => within.getByRole('button', { name, exact: true });

  await c.go('Users and roles');
  await button('Add user').click();
  await page.getByRole('textbox', { name: 'Login' }).fill('nobody_here');
  await button('Add user', dialog).click();
  await expect(dialog).toContainText('To make one, tick “Create this login on the server”.');
  await dialog.getByRole('button', { name: /For$/ }).click();
  await page.getByRole('option', { name: 'Another group…' }).click();
  await dialog.getByRole('textbox', { name: 'For' }).fill('finance');
  await page.keyboard.press('Enter');
  await expect(dialog).toContainText('Did you mean "Finance"?');
  await button('Cancel').click();

  const bare = await createTestDatabase('shared', { migrated: false });
  await c.go('Connections');
  await button('New connection').click();
  await page.getByRole('textbox', { name: 'Host' }).fill(bare.url);
  await button('Test').click();
  await expect(dialog).toContainText('not set up for Belfry yet. When you connect, the console offers');
  await button('Cancel').click();

  await c.go('Settings');
  await page.getByRole('combobox', { name: 'Shown time zone' }).fill('New York');
  await page.getByRole('option', { name: 'America/New_York' }).click();
  await page.getByRole('tab', { name: 'Mail server' }).click();
  await page.getByRole('textbox', { name: 'Host' }).fill('smtp.example.com');
  await page.getByRole('textbox', { name: 'Send from' }).fill('not an address');
  await button('Save').click();
  await expect(page.getByRole('textbox', { name: 'Send from' })).toHaveAccessibleDescription(/not a mail/);
  await page.getByRole('textbox', { name: 'Send from' }).fill('belfry@example.com');
  await button('Save').click();
  await expect(button('Save')).toHaveAttribute('disabled');

  const port = await freePort();
  const squatter = createServer().listen(port, '127.0.0.1');
  cleanUpLater(() => squatter.close());
  await once(squatter, 'listening');
  await page.getByRole('tab', { name: 'Monitoring' }).click();
  await page.getByRole('textbox', { name: 'Port' }).fill(`${port}`);
  await button('Save').click();
  await expect(dialog).toContainText('the port is in use');
  await button('Save anyway').click();
  await expect(button('Save')).toHaveAttribute('disabled');

  await c.go('Tasks');
  const bar = page.getByRole('region', { name: 'Selection' });
  await page
    .getByRole('row')
    .filter({ has: page.getByText('pay', { exact: true }) })
    .getByRole('checkbox')
    .click();
  await button('Delete', bar).click();
  const failure = page.getByRole('alertdialog').filter({ hasText: 'report' });
  const [toastBox, barBox] = [await failure.boundingBox(), await bar.boundingBox()];
  expect(toastBox.y + toastBox.height).toBeLessThan(barBox.y);
  await button('Activate', bar).click();
  await expect(dialog).toContainText(/"ledger" is not set.*Secrets screen.*needs Windows/);
  await expect(page.locator('.toast.tone-bad')).toHaveCount(0);
  await button('Activate anyway').click();
  await expect(dialog).toBeHidden();
  await page.getByRole('main').getByText('pay', { exact: true }).click();
  await expect(page.getByRole('main')).toContainText('The job needs Windows');

  const manager = await team.user('Manager', 'Finance');
  await c.call('connect', { database: manager.url });
  await expect(page.getByRole('contentinfo')).toContainText(manager.login);
  await c.go('Overview');
  await page.keyboard.press('Control+k');
  await page.keyboard.type('New task');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('combobox', { name: 'Group' })).toHaveValue('Finance');
});
