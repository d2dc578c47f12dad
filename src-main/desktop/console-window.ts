import { BrowserWindow, Menu, nativeTheme, type Rectangle, type Size, screen } from 'electron';
import { type DesktopEvents, type DesktopState, EVENT_CHANNEL } from '../../src-preload/bridge.ts';
import { packageFile } from '../store/package-files.ts';
import { bundledFile } from './bundled-file.ts';
import type { Memory } from './memory.ts';
import { CONSOLE_URL } from './serve-renderer.ts';

export function titleOf({ connection, mode, demo }: DesktopState): string {
  if (connection.status !== 'open') return `Belfry – ${connection.label}`;
  return `Belfry – ${demo ? 'Examples' : (connection.profile ?? connection.label)} – ${mode === 'doer' ? 'Doer' : 'Talker'}`;
}

export function send<Name extends keyof DesktopEvents>(
  window: BrowserWindow,
  name: Name,
  event: DesktopEvents[Name],
): void {
  if (!window.isDestroyed()) window.webContents.send(`${EVENT_CHANNEL}:${name}`, event);
}

export function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
}

/** A window that was last on a screen that has gone opens in the usual place. */
function isOnAScreen({ x, y, width }: Rectangle): boolean {
  return screen
    .getAllDisplays()
    .some(
      ({ workArea: area }) =>
        x + width > area.x && x < area.x + area.width && y >= area.y - 50 && y < area.y + area.height,
    );
}

/** On a small screen, the bar at the window's foot must not fall off it. */
function firstSize(): Size {
  const { width, height } = screen.getPrimaryDisplay().workAreaSize;
  return { width: Math.min(1280, width), height: Math.min(820, height) };
}

export function openWindow(memory: Memory, hidden: boolean): BrowserWindow {
  const last = memory.kept.window;
  const window = new BrowserWindow({
    ...(last && isOnAScreen(last) ? last : firstSize()),
    minWidth: 900,
    minHeight: 560,
    show: !hidden,
    title: 'Belfry',
    icon: packageFile('resources/icons/belfry.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#111216' : '#f5f5f7',
    webPreferences: {
      preload: bundledFile('preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (last?.maximized && !hidden) window.maximize();
  window.on('page-title-updated', (event) => event.preventDefault());
  window.on('close', () => rememberWindow(window, memory));
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'crashed' || reason === 'oom') window.webContents.reload();
  });
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    if (isEditable || selectionText)
      Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
  void window.loadURL(CONSOLE_URL);
  return window;
}

export function rememberWindow(window: BrowserWindow, memory: Memory): void {
  if (!window.isDestroyed())
    memory.keep({ window: { ...window.getNormalBounds(), maximized: window.isMaximized() } });
}
