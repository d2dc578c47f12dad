// An Electron main file. It opens the program in PROBED_MAIN, or else an empty window, and prints when that painted.
import { pathToFileURL } from 'node:url';
import { app, BrowserWindow } from 'electron';

const PAINTED_AT = `new Promise((resolve) => new PerformanceObserver((list) => {
  for (const { startTime } of list.getEntriesByName('first-contentful-paint')) resolve(performance.timeOrigin + startTime);
}).observe({ type: 'paint', buffered: true }))`;

app.on('web-contents-created', (_event, contents) =>
  contents.once('did-finish-load', async () => console.log(await contents.executeJavaScript(PAINTED_AT))),
);

if (process.env.PROBED_MAIN) await import(pathToFileURL(process.env.PROBED_MAIN).href);
else app.once('ready', () => new BrowserWindow({ width: 1280, height: 820 }).loadURL('data:text/html,Empty'));
