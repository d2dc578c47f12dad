import { createTestDatabase } from '../support/database.ts';
import { saveTasks } from './support/arrange.ts';
import { expect, test } from './support/console.ts';

const job = { wait: '0s' };
const schedule = { once: '2090-03-01 09:00:00' };

test('bulk actions on a selection and on a group', async ({ launch }) => {
  const { url, db } = await createTestDatabase('shared');
  const c = await launch({ database: url });
  const { page, api } = c;
  for (const name of ['invoices', 'ledger', 'payroll'])
    await api.tasks.save({ task: { name, group: 'Finance', schedule, job } });
  await api.tasks.save({ task: { name: 'backup', group: 'Servers', schedule, job } });
  const statuses = async () =>
    Object.fromEntries((await api.tasks.list()).rows.map(({ name, status }) => [name, status]));
  const row = (name) => page.getByRole('row').filter({ hasText: name });
  const dialog = page.getByRole('dialog');
  const onGroup = async (action) => {
    await page.getByRole('button', { name: 'Actions on the group Finance' }).click();
    await page.getByRole('menuitem', { name: `${action} the whole group` }).click();
  };

  await c.go('Tasks');
  await expect(row('Finance')).toContainText('3 active');
  for (const name of ['ledger', 'payroll']) await row(name).getByRole('checkbox').click();
  await c.expectAccessible();
  await page.getByRole('region', { name: 'Selection' }).getByRole('button', { name: 'Suspend' }).click();
  await dialog.getByRole('textbox', { name: 'Reason' }).fill('Audit week');
  await expect(dialog.getByRole('button', { name: 'Suspend 2 tasks' })).toBeDisabled();
  await dialog.getByRole('textbox', { name: 'to confirm' }).fill('suspend 2');
  await c.expectAccessible();
  await dialog.getByRole('button', { name: 'Suspend 2 tasks' }).click();
  await expect(row('payroll')).toContainText('Audit week');
  await expect(row('payroll')).toContainText('Disabled');
  expect(await statuses()).toEqual({
    backup: 'active',
    invoices: 'active',
    ledger: 'suspended',
    payroll: 'suspended',
  });

  await db.query(`update belfry.tasks set error = 'Its zone is unknown.' where name = 'ledger'`);
  await onGroup('Activate');
  await expect(dialog.getByRole('listitem').first()).toHaveText('payroll2090-03-01 09:00:00');
  await expect(dialog).toContainText('1 task is in error and left out.');
  await dialog.getByRole('button', { name: 'Activate 1 task' }).click();
  await expect(row('payroll')).toContainText('Idle');
  await expect(row('ledger')).toContainText('Its zone is unknown.');
  await c.expectAccessible();

  // A task that joins the group after the question was put is not part of the answer.
  await onGroup('Delete');
  await dialog.getByRole('textbox', { name: 'to confirm' }).fill('delete 3');
  await api.tasks.save({ task: { name: 'latecomer', group: 'Finance', job } });
  await dialog.getByRole('button', { name: 'Delete 3 tasks' }).click();
  await expect.poll(statuses).toEqual({ backup: 'active', latecomer: 'inactive' });

  const composite = { composite: [{ task: 'latecomer' }] };
  await api.tasks.save({ task: { name: 'whole', group: 'Finance', job: composite } });
  const groups = async () => (await api.tasks.list({ sort: 'name' })).rows.map(({ group }) => group);
  for (const name of ['backup', 'whole']) await row(name).getByRole('checkbox').click();
  await page.getByRole('region', { name: 'Selection' }).getByRole('button', { name: 'Move' }).click();
  await dialog.getByRole('combobox', { name: 'Group' }).fill('Night');
  await expect(dialog).toContainText('these move too:latecomer');
  await dialog.getByRole('button', { name: 'Move 3 tasks' }).click();
  await expect.poll(groups).toEqual(['Night', 'Night', 'Night']);

  await page.getByRole('button', { name: 'Edit latecomer' }).click();
  await page.getByRole('combobox', { name: 'Group' }).fill('Day');
  await page.keyboard.press('ControlOrMeta+s');
  await expect(dialog).toContainText('this also moves "whole"');
  await dialog.getByRole('button', { name: 'Save and move' }).click();
  await expect.poll(groups).toEqual(['Night', 'Day', 'Day']);

  await c.go('Tasks');
  // Select-all reaches beyond the loaded rows, and an action that cannot be done whole says so.
  await saveTasks(api, ...Array.from({ length: 150 }, (_, n) => ({ name: `shop-${100 + n}`, job })));
  await page.getByRole('searchbox', { name: 'Search tasks' }).fill('shop');
  await expect(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '102');
  const selection = page.getByRole('region', { name: 'Selection' });
  await page.getByRole('grid').press('ControlOrMeta+a');
  await expect(selection).toContainText('150 tasks selected');
  await api.tasks.delete({ names: ['shop-249'] });
  await selection.getByRole('button', { name: 'Suspend' }).press('Enter');
  await expect(page.getByText('"shop-249". None of the tasks was changed.')).toBeVisible();
  await page.getByRole('grid').press('ControlOrMeta+a');
  await expect(selection).toContainText('149 tasks selected');
  await selection.getByRole('button', { name: 'Suspend' }).press('Enter');
  await dialog.getByRole('textbox', { name: 'to confirm' }).fill('suspend 149');
  await dialog.getByRole('button', { name: 'Suspend 149 tasks' }).click();
  await expect.poll(async () => (await api.tasks.get({ name: 'shop-248' })).status).toBe('suspended');
});

test('a task is found, run, followed in the graph and duplicated from its row', async ({ launch }) => {
  const c = await launch({ shared: true, args: ['--doer'] });
  const { page, api } = c;
  await api.tasks.save({
    task: { name: 'load', schedule, job: { waitForFile: { path: `${c.home}/never` } } },
  });
  await api.tasks.save({ task: { name: 'report', after: 'load', job } });
  const load = page.getByRole('row').filter({ has: page.getByText('load', { exact: true }) });

  await c.go('Tasks');
  await expect(page.getByRole('row').filter({ hasText: 'report' })).toContainText('After load');
  await page.getByRole('searchbox', { name: 'Search tasks' }).fill('LOA');
  await expect(page.getByRole('row').filter({ hasText: 'report' })).toBeHidden();
  await load.getByRole('button', { name: 'Run load now' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Run now' }).click();
  await expect(load).toContainText('Busy');
  await api.runs.kill({ id: (await api.runs.list({ task: 'load' })).rows[0].id });
  await expect(load.getByRole('button', { name: /^Killed, planned for/ })).toBeVisible();

  await load.getByRole('button', { name: 'Actions on load' }).click();
  await page.getByRole('menuitem', { name: 'Duplicate' }).click();
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByRole('heading', { name: 'load copy', exact: true })).toBeVisible();
  expect(await api.tasks.get({ name: 'load copy' })).toMatchObject({
    status: 'suspended',
    definition: { schedule },
  });

  await c.go('Tasks');
  await page.getByRole('radio', { name: 'Graph' }).click();
  const nodes = page.getByRole('list', { name: 'in the order in which they run' }).getByRole('link');
  await expect(nodes).toHaveText([/^loadKilled/, /^report.*after load$/]);
  await c.expectAccessible();
  await nodes.last().click();
  await expect(
    page.getByRole('region', { name: 'Details' }).getByRole('link', { name: 'load' }),
  ).toBeVisible();
});
