import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCli } from '../support/cli.ts';

const TASK_FILE = `
settings:
  alertTo: [admins@example.com]
holidaySets:
  - name: Exchange
    rules: [{ name: Founders' Day, month: 7, day: 4 }]
tasks:
  - name: close
    group: Finance
    description: "Posts the ledger: \\"quoted\\", back\\\\slash, café"
    schedule: { monthly: { day: last, at: "18:00" }, timezone: America/New_York, holidays: Exchange }
    job: { command: echo closed the books }
  - name: report
    group: Finance
    after: [close]
    suspended: true
    job: { wait: 0s }
`;

/** Gives an embedded database a little of everything, through the command line: tasks, holidays, a secret, a run. */
export async function fillWithSampleFirm(home: string): Promise<void> {
  const file = join(home, 'tasks.yaml');
  writeFileSync(file, TASK_FILE);
  const steps = [
    ['apply', file],
    ['secret', 'set', 'ledger', '--group', 'Finance'],
    ['run', 'close', '--wait'],
  ];
  for (const args of steps) {
    const { status, stderr } = await runCli(args, { home, url: 'embedded', stdin: 'open sesame\n' });
    if (status !== 0) throw new Error(`belfry ${args.join(' ')}: ${stderr}`);
  }
}
