import { type BirpcReturn, createBirpc } from 'birpc';
import { type UtilityProcess, utilityProcess } from 'electron';
import type { Reply } from '../../src-preload/bridge.ts';
import { valueOfReply } from '../../src-preload/reply.ts';
import { BelfryError } from '../model/errors.ts';
import { bundledFile } from './bundled-file.ts';
import type { MainCalls, WorkerCalls, WorkerEvent } from './worker-protocol.ts';

interface Worker {
  child: UtilityProcess;
  calls: BirpcReturn<Record<keyof WorkerCalls, (input: unknown) => Reply>, MainCalls>;
}

/** The main process's end of the worker. A call after the worker has gone starts a new one. */
export class WorkerLink {
  private readonly onEvent: (event: WorkerEvent) => void;
  private readonly onCrash: () => void;
  private worker: Worker | undefined;

  constructor(onEvent: (event: WorkerEvent) => void, onCrash: () => void) {
    this.onEvent = onEvent;
    this.onCrash = onCrash;
  }

  async call<Name extends keyof WorkerCalls>(
    name: Name,
    input?: Parameters<WorkerCalls[Name]>[0],
  ): Promise<ReturnType<WorkerCalls[Name]>> {
    this.worker ??= this.fork();
    return valueOfReply(await this.worker.calls.$call<keyof WorkerCalls>(name, input)) as ReturnType<
      WorkerCalls[Name]
    >;
  }

  async close(): Promise<void> {
    const { worker } = this;
    if (!worker) return;
    await this.call('close').catch(() => {});
    this.forget();
    // It ignores the gentler signals, which a terminal also sends it.
    if (worker.child.pid) process.kill(worker.child.pid, 'SIGKILL');
  }

  private fork(): Worker {
    const child = utilityProcess.fork(bundledFile('main/worker.js'), [], { serviceName: 'Belfry worker' });
    // No time limit: a drain lasts as long as its jobs.
    const calls: Worker['calls'] = createBirpc(
      { hear: this.onEvent },
      {
        post: (message) => child.postMessage(message),
        on: (receive) => child.on('message', receive),
        timeout: -1,
      },
    );
    child.on('exit', () => {
      if (this.worker?.child !== child) return;
      this.forget();
      this.onCrash();
    });
    return { child, calls };
  }

  private forget(): void {
    this.worker?.calls.$close(
      new BelfryError('unreachable', "Belfry's background process stopped before it answered."),
    );
    this.worker = undefined;
  }
}
