import type { Command } from 'commander';
import { counted } from '../../model/counted.ts';
import { BelfryError } from '../../model/errors.ts';
import { confirm } from '../ask.ts';
import { examples, type JsonOption, jsonOption, type YesOption, yesOption } from '../options.ts';
import { printJson, say, warn } from '../print.ts';
import { printTable, timeColumn } from '../table.ts';
import { withClient } from '../with-client.ts';

interface SelectionOptions extends JsonOption, YesOption {
  group?: string;
  reason?: string;
}

const NAMES_IN_A_QUESTION = 10;

export function addTaskStatusCommands(program: Command): void {
  selecting(program, 'suspend', 'stop tasks from running on their schedule')
    .option('--reason <text>', 'shown beside the tasks until they are activated')
    .addHelpText(
      'after',
      examples('suspend payroll --reason "Bank is down"', 'suspend --group Finance --yes'),
    )
    .action(suspend);
  selecting(program, 'activate', 'let suspended tasks run on their schedule again')
    .addHelpText('after', examples('activate payroll', 'activate --group Finance'))
    .action(activate);
  selecting(program, 'delete', 'delete tasks, keeping their history')
    .addHelpText('after', examples('delete old-report --yes'))
    .action(remove);
}

function selecting(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .argument('[tasks...]')
    .option('--group <group>', 'every task of this group, in place of names')
    .addOption(yesOption())
    .addOption(jsonOption());
}

function question(verb: string, names: string[]): string {
  const shown = names.slice(0, NAMES_IN_A_QUESTION).join(', ');
  return `${verb} ${counted(names.length, 'task')} (${shown}${names.length > NAMES_IN_A_QUESTION ? ', ...' : ''})?`;
}

function andUnchanged(count: number, state: string): string {
  return count > 0 ? ` ${counted(count, 'was', 'were')} ${state}.` : '';
}

function suspend(names: string[], options: SelectionOptions, command: Command): Promise<void> {
  const input = { names, group: options.group, reason: options.reason };
  return withClient(command, async (belfry) => {
    if (input.group !== undefined && !options.yes) {
      const { suspended } = await belfry.tasks.suspend({ ...input, dryRun: true });
      if (suspended.length > 0) await confirm(question('Suspend', suspended), options);
    }
    const result = await belfry.tasks.suspend(input);
    if (options.json) printJson(result);
    else
      say(
        `Suspended ${counted(result.suspended.length, 'task')}.${andUnchanged(result.unchanged, 'suspended already')}`,
      );
  });
}

function activate(names: string[], { group, json }: SelectionOptions, command: Command): Promise<void> {
  return withClient(command, async (belfry) => {
    const result = await belfry.tasks.activate({ names, group });
    const { activated, inError, unchanged } = result;
    if (json) printJson(result);
    else {
      say(`Activated ${counted(activated.length, 'task')}.${andUnchanged(unchanged, 'not suspended')}`);
      const columns = [{ title: 'NAME', cell: ({ name }: (typeof activated)[number]) => name }];
      if (activated.length > 0)
        await printTable(activated, [...columns, timeColumn('NEXT', ({ nextAt }) => nextAt)], { empty: '' });
    }
    if (inError.length === 0) return;
    for (const { name, error } of inError) warn(`${name}: ${error}`);
    throw new BelfryError(
      'refused',
      `Left out ${counted(inError.length, 'task')} in error. Save a valid definition first.`,
    );
  });
}

function remove(names: string[], options: SelectionOptions, command: Command): Promise<void> {
  return withClient(command, async (belfry) => {
    let selection = { names, group: options.group };
    if (!options.yes) {
      const { deleted } = await belfry.tasks.delete({ ...selection, dryRun: true });
      await confirm(question('Delete', deleted), options);
      // Only what was agreed to, even if the group has grown meanwhile.
      selection = { names: deleted, group: undefined };
    }
    const result = await belfry.tasks.delete(selection);
    if (options.json) printJson(result);
    else say(`Deleted ${counted(result.deleted.length, 'task')}. The history of runs is kept.`);
  });
}
