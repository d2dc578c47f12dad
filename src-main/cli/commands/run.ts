import { type Command, Option } from 'commander';
import type { Run } from '../../model/runs/run.ts';
import type { Requested } from '../../operations/runs/request.ts';
import type { Operations } from '../../operations/table.ts';
import { examples, type JsonOption, jsonOption, wholeNumber } from '../options.ts';
import { printJson, say } from '../print.ts';
import { withClient } from '../with-client.ts';

interface RequestOptions extends JsonOption {
  wait?: boolean;
}

function waitOption(): Option {
  return new Option('--wait', 'stream the output, and exit with 0 only if the run ends as done');
}

export function addRunCommands(program: Command): void {
  program
    .command('run')
    .description('run a task now, whatever its status, and leave its schedule alone')
    .argument('<task>')
    .addOption(waitOption())
    .option('--date <date>', "the business date (default: today in the task's zone)")
    .addOption(jsonOption())
    .addHelpText('after', examples('run payroll --wait', 'run month-end-close --date 2030-01-31'))
    .action((task: string, options: RequestOptions & { date?: string }, command: Command) =>
      request(command, options, (belfry) => belfry.runs.request({ task, date: options.date })),
    );

  byRunId(program, 'rerun', "run a task again, for an ended run's business date")
    .addOption(waitOption())
    .option('--from-member <number>', 'start a composite from this member, counted from 1', wholeNumber)
    .addHelpText('after', examples('rerun 8812 --wait', 'rerun 8812 --from-member 3'))
    .action((id: number, options: RequestOptions & { fromMember?: number }, command: Command) =>
      request(command, options, (belfry) => belfry.runs.rerun({ id, fromMember: options.fromMember })),
    );

  byRunId(program, 'kill', 'interrupt a run as Ctrl-C would, and force it after 10 seconds').action(
    (id: number, options: JsonOption, command: Command) =>
      withClient(command, async (belfry) => {
        const run = await belfry.runs.kill({ id });
        report(run, options, run.status === 'killed' ? 'is killed' : 'is being stopped');
      }),
  );

  byRunId(program, 'mark-lost', 'give up on a run, or free the lock that a lost one keeps').action(
    (id: number, options: JsonOption, command: Command) =>
      withClient(command, async (belfry) =>
        report(await belfry.runs.markLost({ id }), options, 'is marked lost'),
      ),
  );

  byRunId(program, 'mark-done', 'count a failed run as done, which releases the tasks after it')
    .requiredOption('--reason <text>', 'why, for the history')
    .addHelpText('after', examples('mark-done 8812 --reason "Posted by hand"'))
    .action((id: number, options: JsonOption & { reason: string }, command: Command) =>
      withClient(command, async (belfry) =>
        report(await belfry.runs.markDone({ id, reason: options.reason }), options, 'is marked done'),
      ),
    );
}

function byRunId(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .argument('<run>', 'its id', wholeNumber)
    .addOption(jsonOption());
}

function report(run: Run, { json }: JsonOption, state: string): void {
  if (json) printJson(run);
  else say(`Run ${run.id} of "${run.task}" ${state}.`);
}

async function request(
  command: Command,
  options: RequestOptions,
  ask: (belfry: Operations) => Promise<Requested>,
): Promise<void> {
  const { requestRun } = await import('../request-run.ts');
  await requestRun(command, options, ask);
}
