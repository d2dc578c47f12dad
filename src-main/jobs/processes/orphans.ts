import type { OutputChunk, RunReport } from '../../model/runs/run-report.ts';
import type { JobRequest, Outcome } from '../job-runner-types.ts';
import type { FromLauncher, OrphanPlan } from './launcher-messages.ts';

/** A launcher must stay small, since that is what makes it quick. */
const MOST_KEPT_BYTES = 1_000_000;
const BYTES_PER_MESSAGE = 100;

/** A line that a launcher adds to its dead Doer's journal. */
export interface OrphanEnding {
  id: number;
  attempt: number;
  doer: string;
  /** None if the job never began. */
  outcome?: Outcome;
  startedAt?: number;
  endedAt: number;
  report?: RunReport;
  limits: JobRequest['limits'];
  chunks: OutputChunk[];
}

/** All that a launcher has told of one process, kept until the Doer says that it has the result. */
export class ProcessRecord {
  readonly plan: OrphanPlan;
  messages: FromLauncher[] = [];
  /** On `machineClock`. */
  endedAt: number | undefined;
  #bytes = 0;

  constructor(plan: OrphanPlan) {
    this.plan = plan;
  }

  /** Part of an output cannot be masked, since it may begin within a secret. So it is kept whole, or not at all. */
  get hasOutput(): boolean {
    return this.#bytes <= MOST_KEPT_BYTES;
  }

  add(message: FromLauncher): void {
    if (message.type === 'output' && !this.hasOutput) return;
    this.messages.push(message);
    if (message.type !== 'output') return;
    this.#bytes += message.bytes.length + BYTES_PER_MESSAGE;
    if (!this.hasOutput) this.messages = this.messages.filter(({ type }) => type !== 'output');
  }
}
