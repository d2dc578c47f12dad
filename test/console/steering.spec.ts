import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTestDatabase } from '../support/database.ts';
import { heldUntil, runUntil, saveTasks, script } from './support/arrange.ts';
import { expect, test } from './support/console.ts';

const closeWindow = ({ app }) =>
  app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());

test('an operator resumes scheduling, acknowledges, reruns from a member and marks a run lost', async ({
  launch,
}) => {
  const { url, db } = await createTestDatabase();
  await db.query('select belfry.start_as_copy()');
  const window = await launch({ database: url, args: ['--doer'] });
  const { page, api, home } = window;
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  await api.settings.save({ heartbeat: '300ms' });

  await expect(page.getByText('Scheduling is paused.')).toBeVisible();
  await press('Resume');
  await expect(page.getByText('Scheduling is paused.')).toBeHidden();
  expect((await api.status.pulse()).pausedSince).toBeFalsy();

  const [posted, feed] = [join(home, 'posted'), join(home, 'feed')];
  const post = script(`require('fs').appendFileSync(process.argv[1], 'once')`, posted);
  const send = script(`require('fs').readFileSync(process.argv[1]); console.log('Sent')`, feed);
  await saveTasks(
    api,
    { name: 'broken', job: script('process.exit(1)') },
    { name: 'close', job: { composite: [post, send] } },
    { name: 'stuck', job: heldUntil(join(home, 'never')) },
  );
  const broken = await runUntil(api, 'broken', 'error');
  const attention = page.getByRole('region', { name: 'Needs attention' });
  await attention.getByRole('link', { name: 'broken' }).hover();
  await attention.getByRole('button', { name: 'Acknowledge' }).click();
  await expect(attention).toContainText('Nothing needs attention');
  expect((await api.alarms.list({ run: broken })).rows).toMatchObject([{ state: 'acknowledged' }]);

  await runUntil(api, 'close', 'error');
  await attention.getByRole('link', { name: 'close' }).click();
  await press('Acknowledge');
  await expect(page.getByText('Acknowledged by')).toBeVisible();
  writeFileSync(feed, '');
  await press('Rerun from here');
  await expect(page.getByRole('log').getByText('Sent', { exact: true })).toBeVisible();
  expect(readFileSync(posted, 'utf8')).toBe('once');

  const stuck = await runUntil(api, 'stuck', 'started');
  await window.go('Overview');
  await page.getByRole('region', { name: 'Running now' }).getByRole('link', { name: 'stuck' }).click();
  await press('Mark lost');
  await page.getByRole('dialog').getByRole('button', { name: 'Mark lost' }).click();
  await expect(page.getByText('Marked lost by')).toBeVisible();
  expect((await api.runs.get({ id: stuck })).status).toBe('lost');
  await expect(page.getByRole('button', { name: 'Mark lost' })).toBeHidden();
  await press('Rerun');
  await expect(page.getByRole('dialog')).toContainText(`Run ${stuck} is lost.`);
});

test('Refresh reads the forecast again', async ({ launch }) => {
  const window = await launch({ shared: true });
  const { page, api } = window;
  // Without its timer, only the button can bring the new task.
  await page.evaluate(() => Object.assign(globalThis, { setInterval: () => 0 }) && undefined);
  await window.go('Forecast');
  const month = page.locator('.forecast-month');
  await expect(month).toHaveAttribute('aria-busy', 'false');
  await saveTasks(api, { name: 'thrice', schedule: { cron: '0 9,12,15 * * *' }, job: { wait: '0s' } });
  await page.getByRole('button', { name: 'Refresh' }).click();
  await expect(month).toContainText('3 runs');
});

for (const mode of ['talker', 'doer']) {
  test(`closing a ${mode}'s window asks about an unsaved task`, async ({ launch }) => {
    const window = await launch({ shared: true, args: [`--${mode}`] });
    const { page } = window;
    if (mode === 'doer') await expect.poll(async () => (await window.api.status.pulse()).doersAlive).toBe(1);
    await page.keyboard.press('ControlOrMeta+n');
    const name = page.getByRole('textbox', { name: 'Name', exact: true });
    await name.fill('half-done');
    const question = page.getByRole('dialog', { name: 'Discard your changes?' });
    async function quit() {
      await closeWindow(window);
      if (mode === 'talker') return;
      await page.getByText('Stop gracefully').click();
      await page.getByRole('button', { name: 'Drain and quit' }).click();
    }

    await quit();
    await question.getByRole('button', { name: 'Cancel' }).click();
    await expect(page.getByRole('dialog')).toHaveCount(0);
    await expect(name).toHaveValue('half-done');
    await quit();
    await question.getByRole('button', { name: 'Discard' }).click();
    await window.exited;
  });
}

test('another tab of the settings asks before it drops a change', async ({ launch }) => {
  const window = await launch({ shared: true });
  const { page } = window;
  const tab = (name) => page.getByRole('tab', { name }).click();
  await window.go('Settings');
  await tab('Mail server');
  await page.getByLabel('Host').fill('127.0.0.1');
  await tab('Retention');
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(page.getByLabel('Host')).toHaveValue('127.0.0.1');
  await tab('Retention');
  await page.getByRole('button', { name: 'Discard changes' }).click();
  await expect(page.getByLabel('Keep runs for')).toBeVisible();

  await tab('Scheduling');
  await page.getByRole('textbox', { name: 'Heartbeat' }).fill('4s');
  await page.getByRole('tab', { name: 'Scheduling' }).press('ArrowRight');
  await expect(page.getByRole('dialog')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(page.getByRole('textbox', { name: 'Heartbeat' })).toHaveValue('4s');
});

test('what a narrow window has no room for is in a tooltip', async ({ launch }) => {
  const window = await launch({ shared: true, args: ['--doer'] });
  const { page, api } = window;
  const name = 'reconcile-the-intercompany-balances-of-every-subsidiary-against-the-ledger';
  await page.setViewportSize({ width: 1024, height: 640 });
  await saveTasks(api, { name, schedule: { daily: { at: '06:00' } }, job: { wait: '0s' } });
  await runUntil(api, name, 'done');
  const cut = page.getByRole('region', { name: 'Coming next' }).getByText(name);
  await cut.hover();
  await expect(cut).toHaveAttribute('title', name);
  await window.go('Tasks');
  await expect(page.getByRole('row', { name }).getByTitle(/^Started .+\sEnded /)).toBeVisible();
});
