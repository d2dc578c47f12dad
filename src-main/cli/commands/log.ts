import type { Command } from 'commander';
import type { LogEntry } from '../../notify/log-entries.ts';
import { examples, type JsonOption, jsonOption, wholeNumber } from '../options.ts';
import { pagesOf } from '../pages.ts';
import { printTable, timeColumn } from '../table.ts';
import { withClient } from '../with-client.ts';

interface LogOptions extends JsonOption {
  task?: string;
  group?: string;
  trouble?: boolean;
  system?: boolean;
  since?: string;
  until?: string;
  limit: number;
}

export function addLogCommand(program: Command): void {
  program
    .command('log')
    .description('print edits, changes of status and the steps of runs, newest first')
    .option('--task <task>', 'only this task')
    .option('--group <group>', 'only this group')
    .option('--trouble', 'only what did not go well')
    .option('--since <time>', 'at or after this')
    .option('--until <time>', 'before this')
    .option('--system', "include Belfry's own tasks")
    .option('--limit <count>', 'at most this many; 0 is all', wholeNumber, 100)
    .addOption(jsonOption())
    .addHelpText('after', examples('log --task payroll', 'log --trouble --since 2030-03-01'))
    .action(({ json, trouble, limit, ...filter }: LogOptions, command: Command) =>
      withClient(command, (belfry) =>
        printTable(
          pagesOf<LogEntry, LogEntry['key']>(limit, (page) =>
            belfry.log.list({ ...filter, troubleOnly: trouble, ...page }),
          ),
          [timeColumn('TIME', ({ at }) => at), { title: 'ENTRY', cell: ({ text }) => text }],
          { json, empty: 'The log has no such entries.' },
        ),
      ),
    );
}
