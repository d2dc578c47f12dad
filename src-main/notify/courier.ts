import { recipientLabel } from '../model/alarms/delivery.ts';
import type { Recipient } from '../model/alarms/recipient.ts';
import { call } from '../store/call.ts';
import { storableText } from '../store/storable-text.ts';
import type { Notice } from './notice.ts';
import type { Beat, NotifierContext } from './notifier-context.ts';

interface Delivery {
  id: number;
  recipient: Recipient;
  secretGroup: string | null;
  total: number;
  notices: (Notice & { id: number })[];
}

const MOST_AT_ONCE = 8;

/** Takes deliveries from the outbox and sends them, so that a slow recipient holds up no other. */
export class Courier {
  readonly #context: NotifierContext;
  readonly #sending = new Set<Promise<void>>();
  /** Outcomes that the database has yet to take. */
  readonly #unrecorded = new Set<object>();

  constructor(context: NotifierContext) {
    this.#context = context;
  }

  get isFull(): boolean {
    return this.#sending.size >= MOST_AT_ONCE;
  }

  /** With `hurry`, it also takes those that are waiting for company. Returns how many it took. */
  async take(beat: Beat, hurry: boolean): Promise<number> {
    const free = MOST_AT_ONCE - this.#sending.size;
    const taken = await call<Delivery[]>(this.#context.db, 'doer_claim_deliveries', beat.doerId, free, hurry);
    for (const delivery of taken) {
      const sending: Promise<void> = this.#send(delivery, beat)
        .catch(this.#context.failed)
        .finally(() => {
          this.#sending.delete(sending);
          this.#context.look();
        });
      this.#sending.add(sending);
    }
    return taken.length;
  }

  async record(doerId: number): Promise<void> {
    for (const outcome of this.#unrecorded) {
      await call(this.#context.db, 'doer_record_delivery', doerId, outcome);
      this.#unrecorded.delete(outcome);
    }
  }

  async idle(): Promise<void> {
    await Promise.all(this.#sending);
  }

  async #send({ id, recipient, secretGroup, total, notices }: Delivery, beat: Beat): Promise<void> {
    const { db, keyring, signal } = this.#context;
    const { sendParcel } = await import('./send-parcel.ts');
    const { byMail, failure } = await sendParcel(
      { key: `${id}.${total}.${beat.installationId}`, database: db.label, notices, total },
      { recipient, secretGroup, mail: beat.settings.mail, open: keyring.open, signal },
    );
    const label = recipientLabel(recipient);
    // An outcome that the database refused would hold up every later notice.
    const error = failure && storableText(failure.error);
    this.#unrecorded.add({ id, label, channel: byMail ? 'mail' : label, ...failure, error });
  }
}
