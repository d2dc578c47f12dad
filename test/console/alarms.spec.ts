import { createOffice } from '../notify/office.ts';
import { expect, test } from './support/console.ts';

async function look(c, name) {
  await c.expectAccessible();
  if (process.env.SHOTS)
    for (const theme of ['light', 'dark'])
      await c.screenshot(`${process.env.SHOTS}/${name}-${theme}.png`, {
        theme,
        width: theme === 'dark' ? 1024 : 1280,
      });
}

test('an operator acknowledges an alarm, sees a failing delivery, and finds the run in the log', async ({
  launch,
}) => {
  const office = await createOffice();
  await office.doer({ name: 'ledger-1' });
  await office.add({
    name: 'Post ledger',
    group: 'Finance',
    alarmTo: 'nobody@example.com',
    job: { command: 'echo "Ledger is locked" >&2; exit 3' },
  });
  await office.add({
    name: 'Reconcile',
    group: 'Finance',
    alarmTo: 'ops@example.com',
    schedule: { daily: { at: '06:00' } },
    job: { wait: '1h' },
    killAfter: '200ms',
  });
  await office.run('Reconcile');
  const { id } = await office.run('Post ledger');
  const c = await launch({ database: office.url, args: ['--talker'] });
  const { page } = c;

  await c.go('Alarms');
  await expect(page.getByRole('alert')).toContainText('550 No such mailbox');
  await page.getByText('Post ledger failed').click();
  const panel = page.getByRole('region', { name: 'Alarm', exact: true });
  await expect(panel).toContainText('click Rerun');
  await expect(panel.getByRole('button', { name: `Open run ${id}` })).toBeVisible();
  await look(c, 'alarms');
  await panel.getByRole('button', { name: 'Acknowledge' }).click();
  await page.getByLabel('Note').fill('Unlocking it');
  await page.getByRole('dialog').getByRole('button', { name: 'Acknowledge' }).click();
  await expect(panel).toContainText('Unlocking it');

  await page.getByRole('tab', { name: 'Deliveries' }).click();
  await expect(page.getByText('Name the recipient: 550 No such mailbox')).toBeVisible();
  await look(c, 'deliveries');

  await c.go('Log');
  await expect(page.getByRole('row', { name: /Created/ })).toHaveCount(2);
  await look(c, 'log');
  await page.getByText('Trouble only').click();
  await expect(page.getByRole('row', { name: /Created/ })).toHaveCount(0);
  await page.getByRole('row', { name: /Error.*Post ledger/ }).click();
  await expect(page.getByText('Ledger is locked').first()).toBeVisible();

  await c.go('Overview');
  const attention = page.getByRole('region', { name: 'Needs attention' });
  await office.belfry.alarms.acknowledge({ all: true });
  await expect(attention).not.toContainText('Post ledger');
  await office.run('Post ledger');
  await expect(attention).toContainText('Post ledger');
});

test('an Admin sets up mail, sees why a test fails, and changes retention, log agents and monitoring', async ({
  launch,
}) => {
  const office = await createOffice();
  await office.belfry.settings.save({ mail: null, summaryTo: null });
  await office.add({ name: 'payroll', group: 'Payroll', job: { wait: '0s' } });
  const c = await launch({ database: office.url, args: ['--talker'] });
  const { page } = c;
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  const tab = (name) => page.getByRole('tab', { name, exact: true }).click();
  const saved = (part) => expect.poll(() => office.belfry.settings.get()).toMatchObject(part);
  async function sendTest() {
    await press('Save and send a test');
    await press('Send');
  }

  await c.go('Settings');
  await tab('Mail server');
  await page.getByLabel('Host').fill('127.0.0.1');
  await press('Save');
  await expect(page.getByRole('tabpanel').getByRole('alert')).toContainText('from');
  await page.getByLabel('Port', { exact: true }).fill(`${office.mailbox.settings.port}`);
  await page.getByLabel('Send from').fill('belfry@example.com');
  await sendTest();
  await expect(page.getByRole('tabpanel').getByRole('alert')).toContainText(
    'failed at “Secure the connection”',
  );
  await look(c, 'mail');
  await page.getByRole('button', { name: /Security/ }).click();
  await page.getByRole('option', { name: 'None' }).click();
  await sendTest();
  await expect(page.getByText('was accepted')).toBeVisible();
  expect(office.mailbox.mails).toHaveLength(1);

  await office.belfry.keys.generate({});
  await page.getByLabel('Password', { exact: true }).fill('typed-password');
  await press('Save');
  await saved({ mail: { password: { secret: expect.stringMatching(/^settings password \w{6}$/) } } });
  expect(await office.belfry.secrets.list()).toMatchObject([{ status: 'set', inSettings: true }]);
  expect(JSON.stringify(await office.belfry.audit.list({ details: true }))).not.toContain('typed-password');
  await expect(page.getByLabel('Password', { exact: true })).toHaveValue('');
  await look(c, 'mail-password');

  await tab('Retention');
  await press('Add group');
  await page.getByRole('menuitem', { name: 'Payroll' }).click();
  await page.getByRole('group', { name: 'Payroll' }).getByLabel('Keep runs for').fill('2600d');
  await press('Save');
  await saved({ retention: { groups: { Payroll: { runs: '2600d' } } } });
  await look(c, 'retention');

  await tab('Log agents');
  await page.getByRole('button', { name: /Add agent/i }).click();
  await page.getByRole('textbox', { name: 'File' }).fill(`${office.folder}/log.jsonl`);
  await press('Save');
  await saved({ log: { agents: [{ file: `${office.folder}/log.jsonl` }] } });
  await look(c, 'log-agents');

  await tab('Monitoring');
  await page.getByLabel('Port', { exact: true }).fill('9464');
  await press('Save');
  await saved({ monitoring: { metrics: '9464' } });
  await look(c, 'monitoring');
});
