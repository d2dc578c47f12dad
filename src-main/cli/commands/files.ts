import { dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import { counted } from '../../model/counted.ts';
import { MOST_FILE_BYTES } from '../../model/tasks/file-limits.ts';
import { confirm } from '../ask.ts';
import { examples, type JsonOption, jsonOption, type YesOption, yesOption } from '../options.ts';
import { printJson, warn, write } from '../print.ts';
import { readInputFile } from '../read-file.ts';
import { withClient } from '../with-client.ts';

interface ApplyOptions extends JsonOption, YesOption {
  dryRun?: boolean;
  prune?: boolean;
}

export function addFileCommands(program: Command): void {
  program
    .command('apply')
    .description('save the tasks, holiday sets and settings of a task file, all or nothing')
    .argument('<file>', 'YAML or JSON; - is standard input')
    .option('--dry-run', 'show the differences, and save nothing')
    .option('--prune', 'also delete the tasks that the file leaves out')
    .addOption(yesOption())
    .addOption(jsonOption())
    .addHelpText('after', examples('apply tasks.yaml --dry-run', 'apply tasks.yaml --prune'))
    .action(apply);

  program
    .command('export')
    .description('print the task file that apply takes back unchanged')
    .option('--group <group>', "only this group's tasks, with no settings or holiday sets")
    .addOption(jsonOption())
    .addHelpText('after', examples('export > tasks.yaml'))
    .action(({ group, json }: JsonOption & { group?: string }, command: Command) =>
      withClient(command, async (belfry) => {
        const { text } = await belfry.files.export({ group, format: json ? 'json' : 'yaml' });
        await write(text);
      }),
    );

  program
    .command('schema')
    .description('print the JSON Schema of task files, for completion in an editor')
    .addHelpText('after', examples('schema > belfry.schema.json'))
    .action(async () =>
      printJson((await import('../../model/tasks/task-file-json-schema.ts')).taskFileJsonSchema()),
    );
}

async function apply(path: string, options: ApplyOptions, command: Command): Promise<void> {
  const { dryRun = false, prune } = options;
  const input = { file: await readInputFile(path, MOST_FILE_BYTES), folder: resolve(dirname(path)), prune };
  await withClient(command, async (belfry) => {
    let previewed: string | undefined;
    if (prune && !dryRun && !options.yes) {
      const { changes, fingerprint } = await belfry.files.apply({ ...input, dryRun: true });
      const pruned = changes.filter(({ change }) => change === 'delete').map(({ title }) => title);
      previewed = fingerprint;
      if (pruned.length > 0) {
        warn(pruned.map((name) => `- ${name}`).join('\n'));
        await confirm(`Delete ${counted(pruned.length, 'task')} that the file leaves out?`, options);
      }
    }
    const report = await belfry.files.apply({ ...input, dryRun, previewed });
    if (options.json) printJson(report);
    else await (await import('../print-changes.ts')).printChanges(report, dryRun);
  });
}
