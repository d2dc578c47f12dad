import type { Settings } from '../model/settings/settings.ts';
import type { Database } from '../store/database.ts';
import type { Keyring } from '../store/secrets/secrets.ts';

export interface NotifierOptions {
  db: Database;
  home: string;
  doerName: string;
  /** The database's time. */
  now(): number;
  keyring: Keyring;
  /** Where to serve Prometheus metrics, in place of what the settings say. */
  metrics?: string;
  /** Set for a Doer that carries out one request, whose presence must not pass for a scheduler's. */
  onlyRequest?: number;
  onProblem(message: string): void;
}

export interface Beat {
  doerId: number;
  installationId: string;
  settings: Settings;
}

/** What the parts of a notifier share. */
export interface NotifierContext extends NotifierOptions {
  /** Aborted when the Doer stops. */
  signal: AbortSignal;
  /** Reports an error, unless it only says that the database is away. */
  failed(error: unknown): void;
  /** Reports a failed call to the database, which alerts if it keeps failing. */
  callFailed(error: unknown): void;
  /** Looks for work now, without waiting for a heartbeat. */
  look(): void;
}
