import { rm } from 'node:fs/promises';
import { BelfryError, isUnreachable } from '../../model/errors.ts';
import { call, callForRows, json } from '../call.ts';
import type { Database } from '../database.ts';
import { generateKey, type KeyFile, keyFolder, keyReader, saveKey } from './key-files.ts';
import { decrypt, seal } from './sealing.ts';

export interface KeyState {
  /** The public key that secrets are sealed to. */
  key: string | null;
  /** During a rotation, they are sealed to this one too. */
  nextKey: string | null;
  /** The Doers at work. */
  doers: { name: string; hasKey: boolean; hasNextKey: boolean }[];
}

export function readKeyState(db: Database): Promise<KeyState> {
  return call(db, 'describe_keys');
}

function sealingKeys({ key, nextKey }: KeyState): string[] {
  return [key, nextKey].filter((each) => each !== null);
}

/** The key is on disk before the database hears of it, so no secret is ever sealed to one that was lost. */
export async function withNewKey(
  home: string,
  adopt: (publicKey: string) => Promise<void>,
): Promise<KeyFile> {
  const key = await generateKey();
  const path = await saveKey(home, key);
  try {
    await adopt(key.publicKey);
    return { ...key, path };
  } catch (error) {
    // With no answer, the database may have taken it.
    if (!isUnreachable(error)) await rm(path);
    throw error;
  }
}

/** Gives the database a key. Secrets that were sealed to an earlier one must be set again. */
export function createKey(db: Database, home: string, state: KeyState): Promise<KeyFile> {
  return withNewKey(home, (publicKey) =>
    call(db, 'change_keys', { expected: sealingKeys(state), keys: [publicKey], resealed: null }),
  );
}

/** Seals every secret to `keys`, which become the database's, all or nothing. */
export async function reseal(db: Database, home: string, state: KeyState, keys: string[]): Promise<void> {
  const secrets = await callForRows(db, 'read_secrets_to_reseal');
  const own = await keyReader(home)();
  if (!own.some(({ publicKey }) => sealingKeys(state).includes(publicKey))) {
    throw new BelfryError('refused', `This needs the Doers' key, which is not in ${keyFolder(home)}.`);
  }
  const resealed = [];
  for (const secret of secrets) {
    const sealed = await seal(secret.name, await decrypt(own, secret), keys);
    resealed.push({ name: secret.name, was: secret.sealed, sealed });
  }
  await call(db, 'change_keys', { expected: sealingKeys(state), keys, resealed: json(resealed) });
}

/** The keys to seal a new secret to. The embedded database makes its own. */
export async function keysToSealTo(db: Database, home: string): Promise<string[]> {
  const state = await readKeyState(db);
  if (db.kind === 'shared') {
    if (state.key !== null) return sealingKeys(state);
    throw new BelfryError('refused', `This database has no key to seal secrets to yet.`, {
      remedy: 'make-key',
    });
  }
  if (state.key === null) {
    await createKey(db, home, state).catch((error: unknown) => {
      if (!(error instanceof BelfryError && error.kind === 'conflict')) throw error;
    });
    return sealingKeys(await readKeyState(db));
  }
  const own = await keyReader(home)();
  if (own.some(({ publicKey }) => sealingKeys(state).includes(publicKey))) return sealingKeys(state);
  throw new BelfryError('refused', `This database's key is not in ${keyFolder(home)}.`, {
    remedy: 'bring-key',
  });
}
