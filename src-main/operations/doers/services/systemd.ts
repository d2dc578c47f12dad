import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Service, ServiceManager } from './service-manager.ts';

/** systemd expands `%` everywhere, even between quotes. */
function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('%', '%%')}"`;
}

function unit({ command: [program = '', ...args], env, user, system }: Service): string {
  const words = [program, ...args.map((arg) => arg.replaceAll('$', '$$$$'))];
  return [
    '[Unit]',
    'Description=Belfry Doer',
    ...(system ? ['Wants=network-online.target', 'After=network-online.target postgresql.service'] : []),
    'StartLimitIntervalSec=0',
    '',
    '[Service]',
    ...(system ? [`User=${user.replaceAll('%', '%%')}`] : []),
    ...Object.entries(env).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`),
    `ExecStart=${words.map(quoted).join(' ')}`,
    'WorkingDirectory=~',
    'Restart=on-failure',
    'RestartSec=2',
    '# A stop signals the Doer alone, which waits for its jobs however long they take.',
    'KillMode=mixed',
    'TimeoutStopSec=infinity',
    '# A job that runs out of memory must not take the Doer with it.',
    'OOMPolicy=continue',
    '',
    '[Install]',
    `WantedBy=${system ? 'multi-user' : 'default'}.target`,
    '',
  ].join('\n');
}

function unitPath({ name, system }: Service): string {
  const config = system ? '/etc' : process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
  return join(config, 'systemd', system ? 'system' : 'user', `${name}.service`);
}

function systemctl({ system }: Service, ...args: string[]): string[] {
  return ['systemctl', ...(system ? [] : ['--user']), ...args];
}

export const systemd: ServiceManager = {
  files: (service) => [{ path: unitPath(service), text: unit(service) }],
  install: (service) => [systemctl(service, 'daemon-reload'), systemctl(service, 'enable', service.name)],
  start: (service) => [systemctl(service, 'start', service.name)],
  stop: (service) => [systemctl(service, 'stop', service.name)],
  uninstall: (service) => [systemctl(service, 'disable', service.name)],
  notes: ({ name, user, system }) =>
    system
      ? [`Read its messages with: journalctl -u ${name}`]
      : [
          `Read its messages with: journalctl --user -u ${name}`,
          `It stops when you log out, until you run: loginctl enable-linger ${user}`,
        ],
};
