import { ordinaryEnvironment } from '../../store/ordinary-environment.ts';
import { type Account, otherAccount } from './account.ts';
import { LaunchedProcess, type LauncherSetting } from './launched-process.ts';
import type { FromLauncher, ProcessSpec, ToLauncher } from './launcher-messages.ts';
import { PipeSupply } from './pipes.ts';

/** Short, so that the jobs of a dead Doer are gone well before their runs are called Lost. */
const ORPHAN_GRACE_MS = 2000;
const ACCOUNT_KEPT_MS = 10_000;
/** Opening every gate at once would queue the jobs for the processor after their start had been noted. */
const GATES_PER_TURN = 4;

/** The launcher's side of the channel: it starts, watches and stops processes for one Doer. */
export class LauncherService {
  private readonly graceMs: number;
  private readonly setting: LauncherSetting;
  private readonly processes = new Map<number, { launched: LaunchedProcess; ready?: Promise<void> }>();
  private readonly accounts = new Map<string, Promise<Account | undefined>>();
  private readonly toStart: LaunchedProcess[] = [];
  private readonly toHold: LaunchedProcess[] = [];
  private outbox: FromLauncher[] = [];
  private whenSent: (() => void)[] = [];
  private turnComing = false;

  constructor(tagPrefix: string, graceMs: number) {
    this.graceMs = graceMs;
    this.setting = {
      inherited: ordinaryEnvironment(),
      pipes: new PipeSupply(),
      tagPrefix,
      tell: (message, sent) => {
        if (message.type === 'ended') this.processes.delete(message.id);
        this.outbox.push(message);
        if (sent) this.whenSent.push(sent);
        this.askForTurn();
      },
    };
  }

  receive(messages: ToLauncher[]): void {
    for (const message of messages) {
      if (message.type !== 'stop' && message.spec) this.add(message.id, message.spec);
      const { launched, ready } = this.processes.get(message.id) ?? {};
      if (!launched) continue;
      if (message.type === 'stop') {
        launched.stop(message.force ? 0 : this.graceMs);
        continue;
      }
      const queue = message.type === 'hold' ? this.toHold : this.toStart;
      const enqueue = (): void => {
        queue.push(launched);
        this.askForTurn();
      };
      if (!ready) enqueue();
      else ready.then(enqueue, (error) => queue === this.toStart && launched.fail(error));
    }
  }

  /** The Doer has gone, so nobody would hear of a result. */
  orphaned(): void {
    for (const { launched } of this.processes.values())
      launched.stop(Math.min(this.graceMs, ORPHAN_GRACE_MS));
    this.askForTurn();
  }

  private add(id: number, spec: ProcessSpec): void {
    const launched = new LaunchedProcess(id, spec, this.setting);
    const ready =
      spec.user === undefined
        ? undefined
        : this.findAccount(spec.user).then((account) => {
            launched.account = account;
          });
    this.processes.set(id, { launched, ready });
  }

  private findAccount(user: string): Promise<Account | undefined> {
    const account = this.accounts.get(user) ?? otherAccount(user);
    if (!this.accounts.has(user)) setTimeout(() => this.accounts.delete(user), ACCOUNT_KEPT_MS);
    this.accounts.set(user, account);
    return account;
  }

  private askForTurn(): void {
    if (!this.turnComing) setImmediate(() => this.turn());
    this.turnComing = true;
  }

  /** A little work at a time, so that starts come before preparations, and kills and output are not held up. */
  private turn(): void {
    if (this.toStart.length === 0) this.toHold.shift()?.hold();
    for (let opened = 0; opened < GATES_PER_TURN; opened++) {
      const launched = this.toStart.shift();
      const wasHeld = launched?.isHeld;
      launched?.start();
      if (!wasHeld) break;
    }
    this.turnComing = false;
    this.flush();
    if (this.toStart.length + this.toHold.length > 0) this.askForTurn();
    if (!process.connected && this.processes.size === 0) process.exit(0);
  }

  private flush(): void {
    const { outbox, whenSent } = this;
    if (outbox.length === 0) return;
    this.outbox = [];
    this.whenSent = [];
    process.send?.(outbox, undefined, undefined, () => {
      for (const sent of whenSent) sent();
    });
  }
}
