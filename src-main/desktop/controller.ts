import { EventEmitter } from 'node:events';
import type {
  DesktopCalls,
  DesktopEvents,
  DesktopState,
  Mode,
  Stopping,
  Target,
} from '../../src-preload/bridge.ts';
import { chooseDatabase } from '../library/choose-database.ts';
import { BelfryError, isOfKind, isUnreachable, messageOf } from '../model/errors.ts';
import { createScratchHome, removeScratchHome } from '../store/scratch-home.ts';
import { savedPassword, savePassword } from './keychain.ts';
import type { Memory } from './memory.ts';
import { WorkerLink } from './worker-link.ts';
import type { Destination, Opening, WorkerEvent } from './worker-protocol.ts';

type Request = Parameters<DesktopCalls['connect']>[0];
type Events = { [Name in 'state' | 'pulse' | 'progress']: [DesktopEvents[Name]] } & { doerLeft: [] };

const RETRY_MS = 2000;

/** Which database is open and in which mode. It outlives both the window and the worker. */
export class Controller extends EventEmitter<Events> {
  state: DesktopState;
  readonly worker = new WorkerLink(
    (event) => this.hear(event),
    () => this.reopenAfter(RETRY_MS, "Belfry's background process stopped, and is starting again."),
  );
  private readonly memory: Memory;
  /** What is open, or is being waited for. It holds the password for as long as the console runs. */
  private destination: Destination;
  /** The last destination that was not the examples. */
  private own: Destination;
  private toldMode: Mode | undefined;
  private scratchHome: string | undefined;
  private retry: NodeJS.Timeout | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private leaving = false;
  /** The worker has gone. Until a new one has the database, the window keeps its screen, marked stale. */
  private interrupted = false;

  constructor(memory: Memory, state: DesktopState, target: Target, mode: Mode | undefined) {
    super();
    this.memory = memory;
    this.state = state;
    this.destination = { ...target, home: state.home };
    this.own = this.destination;
    this.toldMode = mode;
  }

  change(change: Partial<DesktopState>): void {
    this.state = { ...this.state, ...change };
    this.emit('state', this.state);
  }

  async operate(name: string, input?: unknown, ticket?: number): Promise<unknown> {
    const result = await this.worker.call('operate', { name, input, ticket, home: this.state.home });
    if (name === 'users.setPassword' && (result as { isOwn: boolean }).isOwn) {
      await this.takePassword((input as { password: string }).password);
    }
    return result;
  }

  /** Opens the database that the console started with, and waits for one that is away. */
  reopen(): Promise<void> {
    return this.inTurn(async () => {
      if (this.leaving || (this.state.connection.status === 'open' && !this.interrupted)) return;
      try {
        const opening = await this.open(await this.asOpened(), this.toldMode);
        if (opening.status !== 'open') this.change({ connection: opening });
      } catch (error) {
        const message = messageOf(error);
        if (this.interrupted && isUnreachable(error)) this.emit('pulse', { cutOff: message });
        else {
          const status = isOfKind(error, 'forbidden') ? 'shut-out' : 'failed';
          this.change({ connection: { status, label: 'Not connected', message } });
        }
        if (isUnreachable(error)) this.retry = setTimeout(() => this.reopen(), RETRY_MS);
      }
    });
  }

  connect({ savePassword: keepIt, mode, ...target }: Request): Promise<void> {
    return this.inTurn(async () => {
      const again = !target.profile && !target.database;
      const destination = { ...(again && this.own), ...target, home: this.state.home };
      loggedIn(await this.open(destination, mode ?? (again ? this.toldMode : undefined)), target);
      if (keepIt && target.password) {
        savePassword(this.memory, await chooseDatabase(destination.home, destination), target.password);
      }
    });
  }

  async test(target: Target): Promise<{ label: string }> {
    const destination = await this.withPassword({ ...target, home: this.state.home });
    return loggedIn(await this.worker.call('open', { ...destination, onlyTest: true }), target);
  }

  openDemo(): Promise<void> {
    return this.inTurn(async () => {
      this.scratchHome ??= createScratchHome();
      this.destination = { database: 'embedded', home: this.scratchHome };
      this.change({
        connection: { status: 'connecting', label: 'Examples', message: 'Setting up the examples' },
      });
    }).then(() => this.reopen());
  }

  setMode(mode: Mode): void {
    this.toldMode = mode;
    this.rememberMode(mode);
    this.takeMode(mode);
  }

  /** Cuts a drain short. A Doer that was waiting its turn then starts. */
  async forceDoer(): Promise<void> {
    await this.worker.call('stopDoer', 'force');
    if (!this.leaving) this.takeMode(this.state.mode);
  }

  /** Stops the Doer and closes the database. */
  async leave(how: Stopping): Promise<void> {
    this.leaving = true;
    clearTimeout(this.retry);
    // The examples' jobs are not worth waiting for.
    await this.worker.call('stopDoer', this.state.demo ? 'force' : how).catch(() => {});
    await this.worker.close();
    if (this.scratchHome) await removeScratchHome(this.scratchHome);
  }

  private async open(destination: Destination, told: Mode | undefined): Promise<Opening> {
    const complete = await this.withPassword(destination);
    const opening = await this.worker.call('open', complete);
    if (opening.status !== 'open') return opening;
    clearTimeout(this.retry);
    const isResumed = this.interrupted;
    this.interrupted = false;
    if (this.state.demo) await this.worker.call('stopDoer', 'force');
    const demo = destination.home === this.scratchHome;
    if (demo) await this.operate('examples.load');
    [this.destination, this.toldMode] = [{ ...complete, profile: opening.profile, setUp: false }, told];
    if (!demo) this.own = this.destination;
    const mode =
      told ?? this.memory.kept.modes[opening.label] ?? (opening.kind === 'embedded' ? 'doer' : 'talker');
    const url = opening.profile && (await chooseDatabase(destination.home, this.destination)).url;
    this.change({ connection: { ...opening, url }, demo, mode });
    if (told && !isResumed) this.rememberMode(told);
    if (!this.leaving) this.takeMode(mode);
    return opening;
  }

  /** For the next worker and, if the keychain had the old one, the next launch. */
  private async takePassword(password: string): Promise<void> {
    this.destination = { ...this.destination, password };
    this.own = this.destination;
    const chosen = await chooseDatabase(this.destination.home, this.destination);
    if (savedPassword(this.memory, chosen) !== undefined) savePassword(this.memory, chosen, password);
  }

  /** A profile that has been changed since it was opened does not lead a restarted worker elsewhere. */
  private async asOpened(): Promise<Destination> {
    const { url } = this.state.connection;
    if (!this.interrupted || !url) return this.destination;
    const chosen = await chooseDatabase(this.destination.home, this.destination).catch(() => undefined);
    return chosen?.url === url
      ? this.destination
      : { ...this.destination, profile: undefined, database: url };
  }

  private rememberMode(mode: Mode): void {
    const { connection, demo } = this.state;
    // The examples have the label of the person's own embedded database.
    if (connection.status === 'open' && !demo)
      this.memory.keep({ modes: { ...this.memory.kept.modes, [connection.label]: mode } });
  }

  private async withPassword(destination: Destination): Promise<Destination> {
    const chosen = await chooseDatabase(destination.home, destination);
    return { ...destination, password: destination.password ?? savedPassword(this.memory, chosen) };
  }

  private takeMode(mode: Mode): void {
    this.change({ mode });
    const asked = mode === 'doer' ? this.worker.call('startDoer') : this.worker.call('stopDoer', 'drain');
    // It fails only if the worker has gone, and a new one is told the mode again.
    asked.catch(() => {});
  }

  private hear(message: WorkerEvent): void {
    if (message.event === 'doer') this.change({ doer: message.data });
    else if (message.event === 'pulse') this.emit('pulse', message.data);
    else if (message.event === 'progress') this.emit('progress', message.data);
    else if (message.data.restart)
      void this.worker.close().then(() => this.reopenAfter(0, 'The Doer is restarting.'));
    else {
      this.toldMode = 'talker';
      this.emit('doerLeft');
      if (!this.leaving) this.change({ mode: 'talker' });
    }
  }

  private reopenAfter(delayMs: number, message: string): void {
    this.interrupted = this.state.connection.status === 'open';
    this.change({ doer: { status: 'off' } });
    this.emit('pulse', { cutOff: message });
    clearTimeout(this.retry);
    this.retry = setTimeout(() => this.reopen(), delayMs);
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const turn = this.queue.then(work);
    this.queue = turn.catch(() => {});
    return turn;
  }
}

function loggedIn(opening: Opening, { password }: Target): Opening {
  if (opening.status === 'open') return opening;
  const { label } = opening;
  if (opening.status === 'not-set-up') {
    const message = `${label} is not set up for Belfry yet.`;
    throw new BelfryError('refused', message, { problems: [{ path: ['setUp'], message }] });
  }
  throw new BelfryError(
    'forbidden',
    password ? `${label} did not accept the password.` : `${label} needs a password.`,
  );
}
