import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { app, protocol, session } from 'electron';
import { bundledFile } from './bundled-file.ts';

export const CONSOLE_ORIGIN = 'belfry://console';
export const CONSOLE_URL = `${CONSOLE_ORIGIN}/index.html`;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};
const BUILT_FILE = /^belfry:\/\/console\/(index\.html|assets\/[\w-][\w.-]*)$/;

/** Must be called before Electron is ready. */
export function confineRenderers(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'belfry', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
  });
}

/** The window can load the console's own files, and nothing else. */
export function serveRenderer(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  defaultSession.setPermissionCheckHandler(() => false);
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !/^(belfry|devtools):/.test(url) }),
  );
  protocol.handle('belfry', async ({ url }) => {
    const path = BUILT_FILE.exec(url)?.[1];
    const body = path && (await readFile(bundledFile(`renderer/${path}`)).catch(() => undefined));
    if (!body) return new Response(null, { status: 404 });
    const headers = {
      'content-type': TYPES[extname(path)] ?? 'text/plain',
      'content-security-policy': POLICY,
    };
    return new Response(body, { headers });
  });
}
