import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Service, ServiceManager } from './service-manager.ts';
import { type XmlElement, xmlDocument } from './xml-document.ts';

/** launchd kills what has not stopped within this time, and has no dependable way to say "never". */
const DRAIN_LIMIT_SECONDS = 7 * 24 * 3600;

type Value = string | number | boolean | Value[] | { [key: string]: Value };

function element(value: Value): XmlElement {
  if (typeof value === 'string') return ['string', value];
  if (typeof value === 'number') return ['integer', String(value)];
  if (typeof value === 'boolean') return [String(value)];
  if (Array.isArray(value)) return ['array', value.map(element)];
  return [
    'dict',
    Object.entries(value).flatMap(([key, item]): XmlElement[] => [['key', key], element(item)]),
  ];
}

function propertyList(service: Service): string {
  const job = element({
    Label: label(service),
    ProgramArguments: service.command,
    EnvironmentVariables: service.env,
    ...(service.system && { UserName: service.user }),
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
    ExitTimeOut: DRAIN_LIMIT_SECONDS,
    // Anything else has its timers delayed to save power.
    ProcessType: 'Interactive',
    StandardOutPath: logPath(service),
    StandardErrorPath: logPath(service),
  });
  return xmlDocument('UTF-8', ['plist', [job], { version: '1.0' }]);
}

const label = ({ name }: Service): string => `org.belfry.${name}`;
const logPath = ({ home, name }: Service): string => join(home, `${name}.log`);
const domain = ({ system }: Service): string => (system ? 'system' : `gui/${process.getuid?.()}`);
const target = (service: Service): string => `${domain(service)}/${label(service)}`;

function listPath(service: Service): string {
  const folder = service.system ? '/Library/LaunchDaemons' : join(homedir(), 'Library', 'LaunchAgents');
  return join(folder, `${label(service)}.plist`);
}

export const launchd: ServiceManager = {
  files: (service) => [{ path: listPath(service), text: propertyList(service) }],
  install: (service) => [['launchctl', 'enable', target(service)]],
  start: (service) => [['launchctl', 'bootstrap', domain(service), listPath(service)]],
  stop: (service) => [['launchctl', 'bootout', target(service)]],
  uninstall: () => [],
  notes: (service) => [`Its messages go to ${logPath(service)}`],
};
