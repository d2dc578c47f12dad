import type { Command } from 'commander';
import { counted } from '../../model/counted.ts';
import { messageOf } from '../../model/errors.ts';
import { type JsonOption, jsonOption, wholeNumber } from '../options.ts';
import { printJson, say } from '../print.ts';
import { withClient } from '../with-client.ts';

/** As Nagios and its successors read them. */
const EXIT_STATUS = { ok: 0, warning: 1, critical: 2, unknown: 3 };
const LONGEST_TIMEOUT_SECONDS = 86_400;

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description('say whether all is well, for a monitoring system')
    .option('--timeout <seconds>', 'give up on a database that does not answer', wholeNumber, 30)
    .addOption(jsonOption())
    .addHelpText('after', '\nExit status: 0 ok, 1 warning, 2 critical, 3 the database could not be asked.')
    .action(({ json, timeout }: JsonOption & { timeout: number }, command: Command) =>
      withClient(command, async (belfry) => {
        const giveUp = (): void => {
          sayUnknown(`The database did not answer within ${counted(timeout, 'second')}.`, json);
          // The unanswered statement would keep this process alive.
          process.stdout.write('', () => process.exit());
        };
        const timer = setTimeout(giveUp, Math.min(timeout, LONGEST_TIMEOUT_SECONDS) * 1000);
        const found = await belfry.health.check().finally(() => clearTimeout(timer));
        process.exitCode = EXIT_STATUS[found.status];
        if (json) return printJson(found);
        const { doersAlive, openAlarms, openAlerts, runs } = found;
        const words =
          found.findings.map(({ message }) => message).join(' ') ||
          `${counted(doersAlive, 'Doer')} alive, and no open alarm.`;
        const figures = `doers=${doersAlive} alarms=${openAlarms} alerts=${openAlerts} running=${runs.started} waiting=${runs.waiting}`;
        say(`BELFRY ${found.status.toUpperCase()} - ${words.replaceAll('|', '/')} | ${figures}`);
      }).catch((error: unknown) => sayUnknown(messageOf(error), json)),
    );
}

function sayUnknown(message: string, json: boolean | undefined): void {
  process.exitCode = EXIT_STATUS.unknown;
  if (json) printJson({ status: 'unknown', findings: [{ level: 'unknown', message }] });
  else say(`BELFRY UNKNOWN - ${message}`);
}
