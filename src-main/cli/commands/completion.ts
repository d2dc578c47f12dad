import { Argument, type Command } from 'commander';
import { COMPLETION_SCRIPTS } from '../completion-scripts.ts';
import { examples } from '../options.ts';
import { say } from '../print.ts';

export function addCompletionCommands(program: Command): void {
  program
    .command('completion')
    .description('print a script that completes commands, options and task names')
    .addArgument(new Argument('<shell>').choices(Object.keys(COMPLETION_SCRIPTS)))
    .addHelpText(
      'after',
      examples(
        'completion bash >> ~/.bashrc',
        'completion zsh >> ~/.zshrc',
        'completion fish > ~/.config/fish/completions/belfry.fish',
        'completion powershell >> $PROFILE',
      ),
    )
    .action((shell: keyof typeof COMPLETION_SCRIPTS) => say(COMPLETION_SCRIPTS[shell]));

  program
    .command('__complete', { hidden: true })
    .argument('<line>', 'the command line, up to the cursor')
    .action(async (line: string) => {
      const { completionsFor } = await import('../completions.ts');
      for (const word of await completionsFor(program, line)) say(word);
    });
}
