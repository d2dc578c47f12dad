import { BelfryError } from '../../model/errors.ts';
import { callForRows } from '../call.ts';
import type { Queryable } from '../database.ts';
import { keyReader } from './key-files.ts';
import { type SealedSecret, unsealWith } from './sealing.ts';

export type { SealedSecret } from './sealing.ts';

/** A Doer's way to secrets. `group` is the task's ('' for none), or null for the settings. */
export interface Keyring {
  /** The public halves of the keys on this machine's disk, as they are now. */
  publicKeys(): Promise<string[]>;
  open(names: string[], group: string | null): Promise<Map<string, string>>;
  readSealed(names: string[], group: string | null): Promise<SealedSecret[]>;
  /** Needs no database. */
  unseal(sealed: readonly SealedSecret[]): Promise<Map<string, string>>;
}

const MOST_KEPT_OPEN = 1000;

export function openKeyring(db: Queryable, home: string): Keyring {
  const readKeys = keyReader(home);
  // A thousand runs that start at once with one secret decrypt it once.
  const opened = new Map<string, { sealed: string; value: Promise<string> }>();

  function openOne(secret: SealedSecret): Promise<string> {
    const kept = opened.get(secret.name);
    if (kept?.sealed === secret.sealed) return kept.value;
    if (opened.size >= MOST_KEPT_OPEN) opened.clear();
    const value = readKeys().then((keys) => unsealWith(keys, secret));
    opened.set(secret.name, { sealed: secret.sealed, value });
    value.catch(() => opened.delete(secret.name));
    return value;
  }

  async function readSealed(names: string[], group: string | null): Promise<SealedSecret[]> {
    if (names.length === 0) return [];
    const found = await callForRows(db, 'doer_read_secrets', { names, of_group: group });
    const missing = names.find((name) => !found.some((secret) => secret.name === name));
    if (missing === undefined) return found;
    const user = group === null ? 'the settings' : 'this task';
    throw new BelfryError(
      'not-found',
      `There is no secret named "${missing}" that ${user} may use. Set it first.`,
    );
  }

  async function unseal(sealed: readonly SealedSecret[]): Promise<Map<string, string>> {
    return new Map(
      await Promise.all(sealed.map(async (secret) => [secret.name, await openOne(secret)] as const)),
    );
  }

  return {
    publicKeys: async () => (await readKeys()).map((key) => key.publicKey),
    open: async (names, group) => unseal(await readSealed(names, group)),
    readSealed,
    unseal,
  };
}
