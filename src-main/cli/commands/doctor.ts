import type { Command } from 'commander';
import { type JsonOption, jsonOption } from '../options.ts';
import { printJson, say } from '../print.ts';
import { withClient } from '../with-client.ts';

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check the connection, schema, rights, clock, mail, key and spool, and say how to mend each')
    .addOption(jsonOption())
    .action(({ json }: JsonOption, command: Command) =>
      withClient(command, async (belfry) => {
        const findings = await belfry.doctor.examine();
        const problems = findings.filter(({ status }) => status === 'problem');
        if (problems.length > 0)
          process.exitCode = problems.some(({ check }) => check === 'connection') ? 3 : 1;
        if (json) return printJson(findings);
        for (const finding of findings) {
          say(`${finding.status.padEnd(9)}${finding.check.padEnd(12)}${finding.found}`);
          if ('mend' in finding) say(`${' '.repeat(21)}${finding.mend}`);
        }
      }),
    );
}
