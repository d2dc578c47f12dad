import { availableParallelism } from 'node:os';
import { canWaitAtGate } from './gate.ts';
import { LauncherLink, type ProcessWatcher } from './launcher-link.ts';
import type { OrphanPlan, ProcessSpec } from './launcher-messages.ts';

const MOST_HELD = 1024;
/** Below this, a launcher clears its backlog sooner than another could start. */
const BACKLOG_FOR_ANOTHER = 24;

export interface PoolOptions {
  graceMs: number;
  idleMs: number;
  holdMs: number;
  tag: string;
}

interface Held {
  link: LauncherLink;
  id: number;
  /** The spec as JSON. */
  fingerprint: string;
  expiry: NodeJS.Timeout;
}

/** Up to one launcher for each core, started when needed. */
export class LauncherPool {
  private readonly options: PoolOptions;
  private readonly mostLinks = availableParallelism();
  private readonly links = new Set<LauncherLink>();
  private readonly held = new Map<number, Held>();
  private closed = false;

  constructor(options: PoolOptions) {
    this.options = options;
  }

  warm(): void {
    this.choose().keepWarm();
  }

  /** Creates a run's process ahead of time, where that can be done without running any of it. */
  hold(runId: number, spec: ProcessSpec): void {
    const fingerprint = JSON.stringify(spec);
    const earlier = this.held.get(runId);
    if (earlier?.link.usable && earlier.fingerprint === fingerprint) {
      earlier.expiry.refresh();
      return;
    }
    this.drop(runId);
    const link = this.choose();
    link.keepWarm();
    if (this.held.size >= MOST_HELD || !canWaitAtGate(spec)) return;
    const expiry = setTimeout(() => this.drop(runId), this.options.holdMs).unref();
    this.held.set(runId, { link, id: link.hold(spec), fingerprint, expiry });
  }

  /** Returns the function that stops the process. */
  start(
    runId: number,
    spec: ProcessSpec,
    watcher: ProcessWatcher,
    plan?: OrphanPlan,
  ): (force: boolean) => void {
    const held = this.held.get(runId);
    const matching = held?.link.usable && held.fingerprint === JSON.stringify(spec) ? held : undefined;
    this.drop(runId, { keepProcess: matching !== undefined });
    const link = matching?.link ?? this.choose();
    const id = link.start(matching?.id ?? spec, watcher, plan);
    return (force) => link.stop(id, force);
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const runId of this.held.keys()) this.drop(runId);
    for (const link of this.links) link.close();
    await Promise.all([...this.links].map((link) => link.gone));
  }

  private drop(runId: number, { keepProcess = false } = {}): void {
    const held = this.held.get(runId);
    if (!held) return;
    this.held.delete(runId);
    clearTimeout(held.expiry);
    if (!keepProcess) held.link.stop(held.id, true);
  }

  private choose(): LauncherLink {
    if (this.closed) throw new Error('This Doer has stopped, and starts no more jobs.');
    const usable = [...this.links]
      .filter((link) => link.usable)
      .sort((one, other) => one.backlog - other.backlog);
    const [best] = usable;
    if (best && (best.backlog < BACKLOG_FOR_ANOTHER || usable.length >= this.mostLinks)) return best;
    const link = new LauncherLink(this.options);
    this.links.add(link);
    void link.gone.then(() => this.links.delete(link));
    return link;
  }
}
