import { type UtilityProcess, utilityProcess } from 'electron';
import type { Reply } from '../../src-preload/bridge.ts';
import { valueOfReply } from '../../src-preload/reply.ts';
import { bundledFile } from './bundled-file.ts';
import type { WorkerCalls, WorkerEvent, WorkerMessage } from './worker-protocol.ts';

const STOPPED: Reply = {
  failure: { kind: 'unreachable', message: "Belfry's background process stopped before it answered." },
};

/** The main process's end of the worker. A call after the worker has gone starts a new one. */
export class WorkerLink {
  private readonly onEvent: (event: WorkerEvent) => void;
  private readonly onCrash: () => void;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private worker: UtilityProcess | undefined;
  private lastId = 0;

  constructor(onEvent: (event: WorkerEvent) => void, onCrash: () => void) {
    this.onEvent = onEvent;
    this.onCrash = onCrash;
  }

  async call<Name extends keyof WorkerCalls>(
    name: Name,
    input?: Parameters<WorkerCalls[Name]>[0],
  ): Promise<ReturnType<WorkerCalls[Name]>> {
    this.worker ??= this.fork();
    const id = ++this.lastId;
    this.worker.postMessage({ id, name, input });
    const reply = await new Promise<Reply>((answer) => this.waiting.set(id, answer));
    return valueOfReply(reply) as ReturnType<WorkerCalls[Name]>;
  }

  async close(): Promise<void> {
    const { worker } = this;
    if (!worker) return;
    await this.call('close').catch(() => {});
    this.forget();
    // It ignores the gentler signals, which a terminal also sends it.
    if (worker.pid) process.kill(worker.pid, 'SIGKILL');
  }

  private fork(): UtilityProcess {
    const worker = utilityProcess.fork(bundledFile('main/worker.js'), [], { serviceName: 'Belfry worker' });
    worker.on('message', (message: WorkerMessage) => {
      if ('event' in message) return this.onEvent(message);
      this.waiting.get(message.id)?.(message.reply);
      this.waiting.delete(message.id);
    });
    worker.on('exit', () => {
      if (this.worker !== worker) return;
      this.forget();
      this.onCrash();
    });
    return worker;
  }

  private forget(): void {
    this.worker = undefined;
    for (const answer of this.waiting.values()) answer(STOPPED);
    this.waiting.clear();
  }
}
