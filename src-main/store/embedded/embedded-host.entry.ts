import { messageOf } from '../../model/errors.ts';
import { fail, runHost } from './host.ts';

await runHost(process.argv[2] ?? fail('The host needs the path of a home folder.')).catch((error) =>
  fail(messageOf(error)),
);
process.exit(0);
