import type { Argument, Command, Option } from 'commander';

/** Arguments and options with these placeholders take the name of a task. */
const TASK_PLACEHOLDER = /^(task|tasks|flow)$/;
const TASK_OPTIONS = ['--task', '--except'];
const MOST_NAMES = 200;

/** What could stand in place of the last word of a half-typed command line. */
export async function completionsFor(program: Command, line: string): Promise<string[]> {
  const [, ...words] = wordsOf(line);
  const typed = words.pop() ?? '';
  const given = new Map<string | undefined, string>();
  let command = program;
  let position = 0;
  let awaiting: Option | undefined;
  for (const word of words) {
    if (awaiting) {
      given.set(awaiting.long, word);
      awaiting = undefined;
    } else if (word.startsWith('-')) {
      awaiting = optionsOf(command).find(
        ({ long, short, required }) => required && [long, short].includes(word),
      );
    } else {
      const subcommand = command.commands.find((candidate) => candidate.name() === word);
      position = subcommand ? 0 : position + 1;
      command = subcommand ?? command;
    }
  }

  const argument = argumentAt(command, position);
  let candidates: string[];
  if (awaiting && !TASK_OPTIONS.includes(awaiting.long ?? '')) candidates = awaiting.argChoices ?? [];
  else if (!awaiting && typed.startsWith('-'))
    candidates = optionsOf(command).flatMap(({ long }) => long ?? []);
  else if (awaiting || TASK_PLACEHOLDER.test(argument?.name() ?? ''))
    candidates = await taskNames(typed, given);
  else
    candidates =
      argument?.argChoices ??
      command
        .createHelp()
        .visibleCommands(command)
        .map((found) => found.name());
  return candidates.filter((candidate) => candidate.startsWith(typed));
}

/** Splits as a shell would, except that the last word may be empty or have an open quote. */
function wordsOf(line: string): string[] {
  const words = [''];
  for (const [, space, escaped, double, single, plain] of line
    .trimStart()
    .matchAll(/(\s+)|\\(.?)|"([^"]*)"?|'([^']*)'?|(.)/gs)) {
    if (space) words.push('');
    else words[words.length - 1] += escaped ?? double ?? single ?? plain ?? '';
  }
  return words;
}

function optionsOf(command: Command): Option[] {
  const help = command.createHelp();
  help.showGlobalOptions = true;
  return [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
}

function argumentAt({ registeredArguments }: Command, position: number): Argument | undefined {
  const last = registeredArguments.at(-1);
  return registeredArguments[position] ?? (last?.variadic ? last : undefined);
}

async function taskNames(typed: string, given: Map<string | undefined, string>): Promise<string[]> {
  const { connect } = await import('../library/connect.ts');
  const belfry = await connect({ database: given.get('--database'), profile: given.get('--profile') });
  try {
    const { rows } = await belfry.tasks.list({ search: typed || undefined, limit: MOST_NAMES });
    return rows.map(({ name }) => name);
  } finally {
    await belfry.close();
  }
}
