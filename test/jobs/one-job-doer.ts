// Runs one command with nobody taking its output, then prints the outcome and this process's peak memory.
import { createJobRunner } from '../../src-main/jobs/job-runner.ts';

const runner = createJobRunner({ now: Date.now, shutdown() {} });
const run = {
  id: 1,
  task: 't',
  plannedAt: 0,
  nominalAt: 0,
  businessDate: '2030-01-01',
  attempt: 1,
  target: '',
};
const secrets = new Map([['key', 'hunter2hunter2']]);
runner.start(
  {
    job: { command: process.argv[2] },
    run,
    secrets,
    memberJobs: new Map(),
    fromMember: 1,
    outputLimitBytes: 2000,
  },
  {
    changed() {},
    ended(job, outcome) {
      console.log(
        JSON.stringify({ outcome, chunks: job.takeOutput(), peakMb: process.resourceUsage().maxRSS / 1024 }),
      );
      runner.close();
    },
  },
);
