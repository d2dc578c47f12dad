import type { Command } from 'commander';
import { examples, type JsonOption, jsonOption } from '../options.ts';
import { printJson, say } from '../print.ts';
import { printTable, timeColumn } from '../table.ts';
import { withClient } from '../with-client.ts';

export function addDoersCommands(program: Command): void {
  program
    .command('doers')
    .description('list the Doers, and how busy they are')
    .addOption(jsonOption())
    .action(({ json }: JsonOption, command: Command) =>
      withClient(command, async (belfry) =>
        printTable(
          await belfry.doers.list(),
          [
            { title: 'NAME', cell: ({ name }) => name },
            { title: 'HOST', cell: ({ host }) => host },
            { title: 'STATUS', cell: ({ status }) => status },
            { title: 'RUNNING', cell: ({ running, slots }) => `${running} of ${slots}` },
            { title: 'LABELS', cell: ({ labels }) => labels.join(', '), optional: true },
            { title: 'VERSION', cell: ({ version }) => version },
            timeColumn('LAST SEEN', ({ lastSeen }) => lastSeen),
          ],
          { json, empty: 'No Doer has run yet. Start one with "belfry doer".' },
        ),
      ),
    );

  program
    .command('drain')
    .description('make a Doer take nothing new, and exit when its jobs have ended')
    .argument('<doer>')
    .option('--force', 'kill its jobs instead of waiting for them')
    .addOption(jsonOption())
    .addHelpText('after', examples('drain ledger-1'))
    .action((name: string, { force, json }: JsonOption & { force?: boolean }, command: Command) =>
      withClient(command, async (belfry) => {
        const result = await belfry.doers.drain({ name, force });
        if (json) printJson(result);
        else
          say(
            force
              ? `"${name}" will kill its jobs and exit.`
              : `"${name}" takes nothing new, and will exit when its jobs have ended.`,
          );
      }),
    );
}
