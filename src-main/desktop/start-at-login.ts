import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import { autostartEntry } from './autostart-entry.ts';
import { bundledFile } from './bundled-file.ts';

export function setStartAtLogin(on: boolean, home: string): void {
  const args = [...(process.defaultApp ? [bundledFile('main/main.js')] : []), '--hidden', '--home', home];
  if (process.platform !== 'linux') {
    app.setLoginItemSettings({ openAtLogin: on, args: args.map((arg) => `"${arg}"`) });
    return;
  }
  const file = join(app.getPath('appData'), 'autostart', 'belfry.desktop');
  if (on) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, autostartEntry([process.env.APPIMAGE ?? process.execPath, ...args]));
  } else {
    rmSync(file, { force: true });
  }
}
