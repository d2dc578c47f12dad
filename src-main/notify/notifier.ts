import type { Settings } from '../model/settings.ts';
import type { Database } from '../store/database.ts';

export interface NotifierOptions {
  db: Database;
  home: string;
  doerName: string;
  /** The database's time. */
  now(): number;
  keyring: unknown;
  onProblem(message: string): void;
}

export interface Beat {
  doerId: number;
  installationId: string;
  settings: Settings;
}

/** A Doer's voice. Nothing here throws, or makes its caller wait. */
export interface Notifier {
  /** After each heartbeat that the database answered. */
  beat(beat: Beat): void;
  /** On each failed contact. The next beat means that the database is back. */
  databaseDown(error: unknown): void;
  /** Makes a last, brief try at sending. */
  close(): Promise<void>;
}

export function startNotifier(_options: NotifierOptions): Notifier {
  return { beat: () => {}, databaseDown: () => {}, close: async () => {} };
}
