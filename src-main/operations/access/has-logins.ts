import { BelfryError } from '../../model/errors.ts';
import type { Database } from '../../store/database.ts';

export function requireLogins(db: Database): void {
  if (db.kind === 'shared') return;
  throw new BelfryError('refused', 'The embedded database is for one person, and has no logins.', {
    remedy: 'share-database',
  });
}
