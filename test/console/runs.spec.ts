import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startCli } from '../support/cli.ts';
import { createTestDatabase } from '../support/database.ts';
import { heldUntil, runUntil, saveTasks, script } from './support/arrange.ts';
import { expect, test } from './support/console.ts';

/** A Talker's window, and a headless Doer on the same PostgreSQL database. */
async function talkerAndDoer(launch) {
  const database = await createTestDatabase();
  const doer = await startCli(['doer', '--name', 'batch-1'], database);
  const window = await launch({ database: database.url });
  await window.api.settings.save({ heartbeat: '300ms' });
  return { window, page: window.page, api: window.api, doer, home: database.home };
}

test('at 3 a.m. an operator sees what broke and why, and puts it right in three clicks', async ({
  launch,
}) => {
  const window = await launch();
  const { page, api } = window;
  const feed = join(window.home, 'rates.csv');
  await saveTasks(api, {
    name: 'load-rates',
    group: 'Treasury',
    description: 'Runbook at https://wiki.example.com/rates',
    job: script(
      `if (require('fs').existsSync(process.argv[1])) console.log('Loaded 162 rates');
       else { console.error('\\x1b[31mrates.csv\\x1b[0m has not arrived'); process.exitCode = 3 }`,
      feed,
    ),
  });
  await runUntil(api, 'load-rates', 'error');
  const attention = page.getByRole('region', { name: 'Needs attention' });
  await expect(attention).toContainText('load-rates failed');
  await expect(attention).toContainText('Exit code 3: rates.csv has not arrived');
  await window.expectAccessible();

  await attention.getByRole('link', { name: 'load-rates' }).click();
  await expect(page.getByRole('log')).toContainText('rates.csv has not arrived');
  await expect(page.getByRole('link', { name: 'https://wiki.example.com/rates' })).toBeVisible();
  await window.expectAccessible();
  writeFileSync(feed, '');
  await page.getByRole('button', { name: 'Rerun' }).click();
  await expect(page.getByRole('log')).toContainText('Loaded 162 rates');
  await expect(page.getByRole('region', { name: 'Timeline' })).not.toContainText('holiday');

  await page.getByRole('link', { name: /^Run \d+$/ }).click();
  await expect(page.getByRole('log')).toContainText('has not arrived');
  await page.getByRole('button', { name: 'Rerun' }).click();
  await expect(page.getByRole('dialog')).toContainText('has already made up for');
  await page.keyboard.press('Escape');

  await window.go('Overview');
  await expect(attention).toContainText('Nothing needs attention');
});

test('a Talker follows, kills, marks and drains the work of a headless Doer', async ({ launch }) => {
  const { window, page, api, doer, home } = await talkerAndDoer(launch);
  const says =
    '::belfry progress 40/200 Posting invoices\n::belfry metric rows=1200\n\u001b[31mslow batch\u001b[0m';
  await saveTasks(api, {
    name: 'post-invoices',
    job: { composite: [{ wait: '0s' }, heldUntil(join(home, 'never'), says)] },
  });
  const id = await runUntil(api, 'post-invoices', 'started');
  await expect(page.getByRole('region', { name: 'Running now' })).toContainText('Posting invoices');
  await page
    .getByRole('region', { name: 'Running now' })
    .getByRole('link', { name: 'post-invoices' })
    .click();
  await expect(page.getByRole('log').getByText('slow batch', { exact: true })).toHaveClass('ansi-red');
  await expect(page.getByRole('region', { name: 'Progress' })).toContainText(/40 of 200.*Last reported/);
  await expect(page.getByRole('region', { name: 'Metrics' })).toContainText('1,200');
  await expect(page.getByRole('region', { name: 'Members' }).getByRole('listitem')).toHaveText([
    /Done/,
    /Started/,
  ]);
  await window.expectAccessible();

  await page.getByRole('button', { name: 'Kill' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Kill' }).click();
  await page.getByRole('button', { name: 'Mark done' }).click();
  await page.getByLabel('Reason').fill('Posted by hand');
  await page.keyboard.press('Enter');
  await expect(page.getByText('from killed: Posted by hand')).toBeVisible();
  expect((await api.runs.get({ id })).status).toBe('done');

  await window.go('Doers');
  await expect(page.getByRole('row', { name: 'batch-1' })).toContainText('0 of 64');
  await window.expectAccessible();
  await page.getByRole('button', { name: 'Actions on batch-1' }).click();
  await page.getByRole('menuitem', { name: 'Drain' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Drain' }).click();
  expect((await doer.ended).status).toBe(0);
  await expect(page.getByText('No Doer is alive.')).toBeVisible();
});

test('output near the limit is searched whole and drawn in part', async ({ launch }) => {
  const { page, api } = await talkerAndDoer(launch);
  const lines = `Array.from({ length: 900000 }, (_, n) => n === 450000 ? 'a'.repeat(500) + ' NEEDLE' : 'ln ' + n).join('\\n')`;
  await saveTasks(api, { name: 'chatty', job: script(`console.log(${lines})`) });
  await runUntil(api, 'chatty', 'done');
  await page.keyboard.press('ControlOrMeta+3');
  await page.getByRole('row', { name: 'chatty' }).click();
  const output = page.getByRole('log');
  await expect(output.getByText('ln 899999')).toBeInViewport();
  expect(await output.locator('.line-number').count()).toBeLessThan(200);
  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('needle');
  await expect(output.locator('mark')).toBeInViewport();
  await expect(page.getByText('1 of 1', { exact: true })).toBeVisible();
});

test('runs are paged, filtered and exported, and new ones move nothing', async ({ launch }) => {
  const { window, page, api, home } = await talkerAndDoer(launch);
  const targets = Array.from({ length: 150 }, (_, n) => `store-${n}`);
  await saveTasks(
    api,
    { name: 'poll', forEach: { targets }, job: { wait: '0s' } },
    { name: '=2+3', group: 'Sales', job: script('console.log("::belfry item INV-7"); process.exit(1)') },
  );
  await runUntil(api, '=2+3', 'error');
  await api.runs.request({ task: 'poll' });
  await expect.poll(async () => (await api.runs.list({ status: 'done', limit: 200 })).rows.length).toBe(150);
  await window.go('Runs');
  const grid = page.getByRole('grid');
  await expect(grid).toHaveAttribute('aria-rowcount', '101');
  await window.expectAccessible();
  await grid.press('End');
  await expect(grid).toHaveAttribute('aria-rowcount', '152');

  const selected = page.getByRole('row', { selected: true });
  const place = async () => [await selected.innerText(), (await selected.boundingBox()).y];
  const before = await place();
  await runUntil(api, '=2+3', 'error');
  await expect(grid).toHaveAttribute('aria-rowcount', '153');
  expect(await place()).toEqual(before);

  await page.getByRole('tab', { name: 'Failed' }).click();
  await expect(grid).toHaveAttribute('aria-rowcount', '3');
  await window.pickFiles(join(home, 'runs.csv'));
  await page.getByRole('button', { name: 'Export CSV' }).click();
  await expect(page.getByText('Saved 2 runs.')).toBeVisible();
  expect(readFileSync(join(home, 'runs.csv'), 'utf8')).toContain(",'=2+3,");

  await page.getByRole('button', { name: 'no runs' }).first().click();
  await expect(page.getByText('No run matches')).toBeVisible();
  await page
    .getByRole('button', { name: /: \d failed/ })
    .last()
    .click();
  await expect(grid).toContainText('=2+3');

  await page.getByRole('button', { name: 'Clear filters' }).click();
  await page.getByRole('tab', { name: 'All' }).click();
  const chart = page.getByRole('figure').first();
  await expect(chart).toContainText(/Runs per hour\s*152 runs/);
  await page.getByRole('searchbox', { name: 'Item handled' }).fill('INV-7');
  await expect(chart).toContainText('2 runs');
  await page.getByRole('button', { name: /Period/ }).click();
  await page.getByRole('option', { name: 'Last 7 days' }).click();
  await expect(chart).toContainText(/Runs per 3 hours\s*2 runs/);
  await page.getByRole('button', { name: 'Clear filters' }).click();
  await page.getByRole('button', { name: /Group/ }).click();
  await page.getByRole('option', { name: 'No group' }).click();
  await expect(chart).toContainText('150 runs');
  await expect(grid).not.toContainText('=2+3');
  await page.getByRole('button', { name: 'Clear filters' }).click();
  const task = page.getByRole('combobox', { name: 'Task' });
  await task.fill('nothing');
  await expect(page.getByText('There is no task named "nothing".')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Export CSV' })).toBeDisabled();
  await task.fill('POLL');
  await task.press('Tab');
  await expect(chart).toContainText('150 runs');
  await page.getByRole('button', { name: /Period/ }).click();
  await page.getByRole('option', { name: 'Last hour' }).click();
  await expect(chart).toContainText(/Runs per 5 minutes\s*150 runs/);

  await saveTasks(api, { name: 'holder', job: heldUntil(join(home, 'never')) });
  await runUntil(api, 'holder', 'started');
  const queued = Array.from({ length: 201 }, (_, n) => `shop-${n}`);
  await saveTasks(api, {
    name: 'queued',
    runOn: 'absent',
    forEach: { targets: queued },
    job: { wait: '0s' },
  });
  await api.runs.request({ task: 'queued' });
  await window.go('Overview');
  const running = page.getByRole('region', { name: 'Running now' });
  await expect(running).toContainText('1 running, 200+ waiting');
  await expect(running.getByRole('listitem').first()).toContainText('holder');
});

test('what a maintenance window passed over can be run afterwards', async ({ launch }) => {
  const { window, page, api } = await talkerAndDoer(launch);
  await saveTasks(api, { name: 'sync', group: 'Stock', schedule: { every: '500ms' }, job: { wait: '0s' } });
  await window.go('Maintenance');
  await page.getByRole('button', { name: 'New window' }).click();
  await page.getByLabel('Reason').fill('Database upgrade');
  await page.getByLabel('Ends').fill('soon');
  await page.getByRole('button', { name: 'Start now' }).click();
  await expect(page.getByRole('dialog')).toContainText('"soon" is not an end.');
  await window.expectAccessible();
  await page.getByLabel('Ends').fill('2h');
  await page.keyboard.press('Enter');

  const passedOver = page.getByRole('grid', { name: 'Passed over' });
  await expect(passedOver).toContainText('sync');
  await page.getByRole('button', { name: 'End now' }).click();
  await expect(page.getByText('A maintenance window is open.')).toBeHidden();
  await passedOver.getByRole('checkbox', { name: 'Select all' }).click();
  await window.expectAccessible();
  await page.getByRole('button', { name: 'Run selected once' }).click();
  await expect(page.getByText(/Asked for [1-9]/)).toBeVisible();
  await expect(passedOver).toContainText('Done');
  await passedOver.getByRole('checkbox', { name: 'Select all' }).click();
  await page.getByRole('button', { name: 'Run selected once' }).click();
  await expect(page.getByText('Asked for 0 runs. Left out')).toBeVisible();
});
