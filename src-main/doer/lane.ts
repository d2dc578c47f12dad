const FIRST_BACKOFF_MS = 50;
const LONGEST_BACKOFF_MS = 2000;

/** Runs one step at a time, as often as it is asked, and again after a failure. Requests made during a step merge. */
export class Lane {
  readonly #step: () => Promise<unknown>;
  readonly #failed: (error: unknown, tookMs: number) => void;
  #running: Promise<void> | undefined;
  #asked = false;
  #closed = false;
  #backoffMs = 0;
  #isBackingOff = false;
  #timer: NodeJS.Timeout | undefined;
  #timerDue = Number.POSITIVE_INFINITY;

  constructor(step: () => Promise<unknown>, failed: (error: unknown, tookMs: number) => void) {
    this.#step = step;
    this.#failed = failed;
  }

  get isBusy(): boolean {
    return this.#running !== undefined;
  }

  /** Asks for a step now or, after a failure, when the backoff has passed. */
  readonly ask = (): void => {
    this.#asked = true;
    if (!this.#running && !this.#closed && !this.#isBackingOff) this.#running = this.#run();
  };

  /** Asks for a step within a time. */
  askWithin(ms: number): void {
    if (!this.#isBackingOff && performance.now() + ms < this.#timerDue) this.#wait(ms);
  }

  /** Takes no more steps. Resolves when the one in progress has ended. */
  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#running;
  }

  #wait(ms: number): void {
    clearTimeout(this.#timer);
    if (this.#closed) return;
    this.#timerDue = performance.now() + ms;
    this.#timer = setTimeout(() => {
      this.#timerDue = Number.POSITIVE_INFINITY;
      this.#isBackingOff = false;
      this.#asked = true;
      this.#running ??= this.#run();
    }, ms);
  }

  async #run(): Promise<void> {
    // Lets the caller finish, so that what it asks for in one go is done in one step.
    await undefined;
    let beganAt = 0;
    try {
      while (this.#asked && !this.#closed) {
        this.#asked = false;
        beganAt = performance.now();
        await this.#step();
        this.#backoffMs = 0;
      }
    } catch (error) {
      this.#backoffMs = Math.min(this.#backoffMs * 2 || FIRST_BACKOFF_MS, LONGEST_BACKOFF_MS);
      this.#isBackingOff = true;
      this.#wait(this.#backoffMs);
      this.#failed(error, performance.now() - beganAt);
    } finally {
      this.#running = undefined;
    }
  }
}
