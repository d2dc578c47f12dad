// How long the command line takes to start, and whether a long list streams.
import { figure, printTable } from '../figures.ts';
import { runBelfry, runNode } from './command.ts';
import { interleaved, type Trial } from './trial.ts';

const COMMANDS = [
  ['small', '--version'],
  ['small', 'list --limit 1'],
  ['small', 'list --limit 20'],
  ['large', 'list --limit 20'],
  ['large', 'list --limit 100'],
  ['small', 'list'],
  ['large', 'runs'],
] as const;

export async function start({ server, rounds }: Trial): Promise<void> {
  const [bare = 0, ...times] = await interleaved(rounds, [
    async () => (await runNode(['-e', '0'])).ms,
    ...COMMANDS.map(
      ([firm, line]) =>
        async () =>
          (await runBelfry(server.url(firm), line.split(' '))).ms,
    ),
  ]);
  printTable(
    ['Command', 'Database', 'Time (ms)', 'Times `node -e 0`'],
    [
      ['`node -e 0`', '', figure(bare), '1'],
      ...COMMANDS.map(([firm, line], index) => {
        const time = times[index] ?? Number.NaN;
        return [`\`belfry ${line}\``, firm, figure(time), figure(time / bare)];
      }),
    ],
  );
  const { ms, firstOutputMs, peak } = await runBelfry(server.url('large'), ['list'], { weigh: true });
  console.log(
    `\n\`belfry list\` of 100,000 tasks: first line after ${figure(firstOutputMs)} ms, last after ${figure(ms)} ms, at most ${figure(peak)} MB.`,
  );
}
