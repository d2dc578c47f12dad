import type { DoerState, Stopping } from '../../src-preload/bridge.ts';
import type { startDoer } from '../doer/start-doer.ts';
import type { Session } from '../library/connect.ts';
import { messageOf } from '../model/errors.ts';
import type { WorkerEvent } from './worker-protocol.ts';

/** Runs at most one Doer. One that is asked for while another drains starts when that one has stopped. */
export class DoerKeeper {
  private readonly emit: (event: WorkerEvent) => void;
  private wanted: Session | undefined;
  private stopping: Stopping | undefined;
  private doer: ReturnType<typeof startDoer> | undefined;
  private life: Promise<void> | undefined;

  constructor(emit: (event: WorkerEvent) => void) {
    this.emit = emit;
  }

  start(session: Session): void {
    this.wanted = session;
    if (this.life) return;
    this.stopping = undefined;
    this.life = this.live(session).then(() => {
      [this.life, this.doer] = [undefined, undefined];
      if (!this.stopping) this.wanted = undefined;
      if (this.wanted) this.start(this.wanted);
    });
  }

  async stop(how: Stopping): Promise<void> {
    this.wanted = undefined;
    if (!this.life) return this.tell({ status: 'off' });
    if (this.stopping !== 'force') this.stopping = how;
    this.passOnStop();
    await this.life;
  }

  runningJobs(): number {
    return this.doer?.running() ?? 0;
  }

  private async live({ db, home }: Session): Promise<void> {
    try {
      const { startDoer } = await import('../doer/start-doer.ts');
      this.doer = startDoer({
        db,
        home,
        onEvent: ({ type, message }) => type === 'problem' && console.error(message),
      });
      this.tell({ status: 'running', id: this.doer.id, name: this.doer.name });
      this.passOnStop();
      const { restart } = await this.doer.stopped;
      this.tell({ status: 'off' });
      if (!this.stopping) this.emit({ event: 'doerLeft', data: { restart } });
    } catch (error) {
      this.tell({ status: 'failed', message: messageOf(error, 'console') });
    }
  }

  private passOnStop(): void {
    if (!this.doer || !this.stopping) return;
    this.tell({ status: 'draining', id: this.doer.id, name: this.doer.name });
    void this.doer[this.stopping]();
  }

  private tell(data: DoerState): void {
    this.emit({ event: 'doer', data });
  }
}
