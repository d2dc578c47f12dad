import type { DesktopEvents, Pulse } from '../../src-preload/bridge.ts';
import type { Session } from '../library/connect.ts';
import { messageOf } from '../model/errors.ts';
import { DEFAULT_HEARTBEAT } from '../model/settings/settings.ts';
import { durationMs } from '../model/time/duration.ts';
import { isAway, shutOutBy } from '../store/connections/database-errors.ts';

/** A database that is silent for this long counts as away, well before its connection gives up. */
const PATIENCE_MS = 5000;

/** Asks the database one small question on each heartbeat. */
export class PulseTaker {
  private readonly report: (event: DesktopEvents['pulse']) => void;
  private session: Session | undefined;
  private asking: Session | undefined;
  private timer: NodeJS.Timeout | undefined;
  private heartbeatMs = durationMs(DEFAULT_HEARTBEAT);

  constructor(report: (event: DesktopEvents['pulse']) => void) {
    this.report = report;
  }

  follow(session: Session | undefined): void {
    this.session = session;
    void this.takeNow();
  }

  async takeNow(): Promise<void> {
    const { session } = this;
    if (session && session === this.asking) return;
    clearTimeout(this.timer);
    if (!session) return;
    this.asking = session;
    this.timer = setTimeout(
      () => this.report({ cutOff: `${session.db.label} is not answering.` }),
      PATIENCE_MS,
    );
    const event = await session.invoke('status.pulse', {}).then(
      (pulse) => ({ pulse: pulse as Pulse }),
      (error) => ({
        cutOff: messageOf(error, 'console'),
        isRefused: !isAway(error),
        shutOut: shutOutBy(error),
      }),
    );
    if (session !== this.session) return;
    this.asking = undefined;
    if ('pulse' in event) this.heartbeatMs = event.pulse.heartbeatMs;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.takeNow(), this.heartbeatMs);
    this.report(event);
  }
}
