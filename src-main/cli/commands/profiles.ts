import type { Command } from 'commander';
import { BelfryError } from '../../model/errors.ts';
import { askHidden, hasTerminal } from '../ask.ts';
import { examples, type JsonOption, jsonOption } from '../options.ts';
import { printJson, say, warn } from '../print.ts';
import { printTable } from '../table.ts';
import { withLocalFiles } from '../with-client.ts';

export function addProfileCommands(program: Command): void {
  const profile = program
    .command('profile')
    .description('save connections to task databases, and choose one');

  profile
    .command('list')
    .description('list the saved connections; * marks the saved choice')
    .addOption(jsonOption())
    .addHelpText('after', examples('profile list'))
    .action(({ json }: JsonOption) =>
      withLocalFiles(async (belfry) =>
        printTable(
          await belfry.profiles.list(),
          [
            { title: '', cell: ({ chosen }) => (chosen ? '*' : '') },
            { title: 'NAME', cell: ({ name }) => name },
            { title: 'DATABASE', cell: ({ url }) => url },
          ],
          { json, empty: '' },
        ),
      ),
    );

  profile
    .command('add')
    .description('save a connection, without its password')
    .argument('<name>')
    .argument('<url>', 'such as postgres://user@host:5432/database')
    .option('--replace', 'change the profile of this name')
    .option('--use', 'also make it the saved choice')
    .addHelpText('after', examples('profile add finance postgres://operator@db.example.com/belfry --use'))
    .action((name: string, url: string, options: { replace?: boolean; use?: boolean }) =>
      withLocalFiles(async (belfry) => {
        await belfry.profiles.save({ name, url, replaces: options.replace ? name : undefined });
        if (options.use) await belfry.profiles.use({ name });
        say(`Saved the profile ${name}${options.use ? ', as the saved choice' : ''}.`);
      }),
    );

  profile
    .command('use')
    .description('choose the database that is opened when none is named')
    .argument('<name>', 'a profile, or "embedded"')
    .addHelpText('after', examples('profile use finance', 'profile use embedded'))
    .action((name: string) =>
      withLocalFiles(async (belfry) => {
        say(`The saved choice is ${(await belfry.profiles.use({ name })).name}.`);
        if (process.env.BELFRY_DATABASE_URL) warn('BELFRY_DATABASE_URL is set, and comes before it.');
      }),
    );

  profile
    .command('test')
    .description('log in, and say whether Belfry can be used there')
    .argument('<name>')
    .addOption(jsonOption())
    .addHelpText('after', examples('profile test finance'))
    .action(test);

  profile
    .command('delete')
    .description('forget a connection; its database is left alone')
    .argument('<name>')
    .addHelpText('after', examples('profile delete finance'))
    .action((name: string) =>
      withLocalFiles(async (belfry) =>
        say(`Deleted the profile ${(await belfry.profiles.delete({ name })).name}.`),
      ),
    );
}

function test(name: string, { json }: JsonOption): Promise<void> {
  return withLocalFiles(async (belfry) => {
    const { needsPassword } = await import('../../store/connections/database-errors.ts');
    const report = await belfry.profiles.test({ name }).catch(async (error: unknown) => {
      if (!needsPassword(error) || !hasTerminal()) throw error;
      return belfry.profiles.test({ name, password: await askHidden(`Password for ${name}: `) });
    });
    if (json) printJson(report);
    else say(report.summary);
    if (report.problem) throw new BelfryError('refused', report.problem, { remedy: report.remedy });
  });
}
