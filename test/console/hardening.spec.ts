import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createTestDatabase } from '../support/database.ts';
import { expect, MAIN_FILE, test } from './support/console.ts';

test('the window is confined to its own files and the bridge', async ({ launch }) => {
  const requests = [];
  const server = createServer((request, response) => response.end(String(requests.push(request.url))));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const outside = `http://127.0.0.1:${server.address().port}/`;
  const window = await launch({ database: (await createTestDatabase()).url });
  const { page, app } = window;

  await test.step('the page is sandboxed, and has no Node', async () => {
    const preferences = await app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
    );
    expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
    expect(await page.evaluate(() => [typeof require, typeof process, Object.keys(window.belfry)])).toEqual([
      'undefined',
      'undefined',
      ['call', 'on'],
    ]);
  });

  await test.step("a task's name stays text", async () => {
    const name = '<img src=x onerror=document.body.remove()>';
    await window.api.tasks.save({ task: { name, schedule: { daily: { at: '6:00' } }, job: { wait: '0s' } } });
    await expect(page.getByRole('region', { name: 'Coming next' })).toContainText(name);
    expect(window.faults).toEqual([]);
  });

  await test.step('inline scripts, requests, permissions and new windows are refused', async () => {
    const outcome = await page.evaluate(async (url) => {
      document.body.append(
        Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }),
      );
      const fetched = await fetch(url, { mode: 'no-cors' }).then(
        () => true,
        () => false,
      );
      return {
        ran: 'ran' in window,
        fetched,
        permission: await Notification.requestPermission(),
        opened: window.open(url),
      };
    }, outside);
    expect(outcome).toEqual({ ran: false, fetched: false, permission: 'denied', opened: null });
    expect(window.faults.splice(0).join()).toContain('Content Security Policy');
  });

  await test.step('calls check their name and input', async () => {
    for (const [name, input] of [
      ['constructor', {}],
      ['setMode', { mode: 'root' }],
      ['saveFile', { name: 'a', content: 'b', path: join(window.home, 'a') }],
      ['openLink', { url: 'belfry://console/index.html' }],
      ['operate', { name: 'tasks.constructor' }],
      ['operate', { name: 'runs.kill', input: { id: 'all' } }],
    ]) {
      expect(await window.call(name, input), name).toMatchObject({ failure: { kind: 'input' } });
    }
  });

  await test.step('another window gets no answer, even with the same page and bridge', async () => {
    const reply = await app.evaluate(
      async ({ BrowserWindow }, preload) => {
        const other = new BrowserWindow({ show: false, webPreferences: { preload } });
        await other.loadURL('belfry://console/index.html');
        return other.webContents.executeJavaScript("belfry.call('state')").finally(() => other.destroy());
      },
      join(MAIN_FILE, '../../preload/preload.cjs'),
    );
    expect(reply).toMatchObject({ failure: { kind: 'forbidden' } });
  });

  await test.step('it cannot be led to another page', async () => {
    const prevented = await app.evaluate(({ BrowserWindow }, url) => {
      const [{ webContents }] = BrowserWindow.getAllWindows();
      void webContents.executeJavaScript(`location.href = '${url}'`);
      return new Promise((seen) =>
        webContents.once('will-frame-navigate', (event) => seen(event.defaultPrevented)),
      );
    }, outside);
    expect(prevented).toBe(true);
    expect(requests).toEqual([]);
  });
  server.close();
});
