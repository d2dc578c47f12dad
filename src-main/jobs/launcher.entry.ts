import type { ToLauncher } from './processes/launcher-messages.ts';
import { LauncherService } from './processes/launcher-service.ts';

const [tagPrefix = '', graceMs] = process.argv.slice(2);
const service = new LauncherService(tagPrefix, Number(graceMs));

process.on('message', (messages: ToLauncher[]) => service.receive(messages));
process.on('disconnect', () => service.orphaned());
if (!process.connected) service.orphaned();
