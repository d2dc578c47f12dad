import type { DeliveryFailure, DeliveryStep } from '../../model/alarms/delivery.ts';
import type { Notice } from '../../model/alarms/notice.ts';
import type { Recipient } from '../../model/alarms/recipient.ts';
import { call, json } from '../call.ts';
import type { Results } from '../catalog/types.ts';
import type { Database } from '../database.ts';
import { type PageById, readPageById } from '../pages-by-id.ts';

export interface StoredDelivery {
  id: number;
  recipient: Recipient;
  /** Tells apart the webhooks of one host, as their alerts do. */
  mark: string;
  createdAt: string;
  sentAt: string | null;
  nextTryAt: string | null;
  attempts: number;
  /** These two are of the last try that failed. */
  failedStep: DeliveryStep | null;
  error: string | null;
  notices: number;
}

export interface ClaimedDelivery {
  id: number;
  recipient: Recipient;
  secretGroup: string | null;
  total: number;
  notices: (Notice & { id: number })[];
}

/** One with no `step` was sent. */
export interface DeliveryOutcome extends Partial<DeliveryFailure> {
  id: number;
  label: string;
  channel: string;
}

export function readDeliveryPage(
  db: Database,
  request: { alarm?: number; unsent?: boolean; after?: number; limit: number },
): Promise<PageById<StoredDelivery>> {
  return readPageById(db, 'list_deliveries', request);
}

export function retryDelivery(db: Database, id: number): Promise<void> {
  return call(db, 'steer_delivery', { delivery: id, discard: false });
}

export function discardDelivery(db: Database, id: number): Promise<void> {
  return call(db, 'steer_delivery', { delivery: id, discard: true });
}

/** Gives the id of the delivery. */
export function requestTestDelivery(db: Database, recipient: Recipient): Promise<number> {
  return call(db, 'request_test_delivery', { to_whom: json(recipient) });
}

/** Null until a Doer has tried to send it. */
export function takeTestOutcome(
  db: Database,
  id: number,
  { givesUp }: { givesUp: boolean },
): Promise<Results['take_test_outcome']> {
  return call(db, 'take_test_outcome', { delivery: id, give_up: givesUp });
}

export function claimDeliveries(
  db: Database,
  doerId: number,
  { most, hurry }: { most: number; hurry: boolean },
): Promise<ClaimedDelivery[]> {
  return call(db, 'doer_claim_deliveries', { doer: doerId, most, hurry });
}

/** False if the outcome is set aside, and must be offered again. */
export function recordDelivery(db: Database, doerId: number, outcome: DeliveryOutcome): Promise<boolean> {
  return call(db, 'doer_record_delivery', { doer: doerId, outcome: json(outcome) });
}

/** Gives back a claimed delivery, less the notices that could not be put into words. */
export function setNoticesAside(
  db: Database,
  doerId: number,
  { id, noticeIds, cause }: { id: number; noticeIds: number[]; cause: string },
): Promise<void> {
  return call(db, 'doer_set_notices_aside', { doer: doerId, delivery: id, notice_ids: noticeIds, cause });
}
