import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BelfryError, messageOf } from '../../model/errors.ts';

/** An age key pair. Only the public half ever leaves the machine. */
export interface Key {
  publicKey: string;
  privateKey: string;
}

export interface KeyFile extends Key {
  path: string;
}

const LARGEST_KEY_FILE = 64 * 1024;

export function keyFolder(home: string): string {
  return join(home, 'keys');
}

/** The keys in the text of a key file. The crypto library loads only if there is one. */
export async function keysIn(text: string): Promise<Key[]> {
  const found = text.match(/AGE-SECRET-KEY-1[A-Z0-9]+/g);
  if (!found) return [];
  const { identityToRecipient } = await import('age-encryption');
  // A key with a wrong checksum is no key. The library's message would repeat it.
  const pairs = found.map((privateKey) =>
    identityToRecipient(privateKey).then(
      (publicKey) => [{ publicKey, privateKey }],
      () => [],
    ),
  );
  return (await Promise.all(pairs)).flat();
}

export async function generateKey(): Promise<Key> {
  const { generateX25519Identity, identityToRecipient } = await import('age-encryption');
  const privateKey = await generateX25519Identity();
  return { privateKey, publicKey: await identityToRecipient(privateKey) };
}

/** Stores a key, durably and for this user alone, as `age-keygen` would. Returns the file's path. */
export async function saveKey(home: string, { publicKey, privateKey }: Key): Promise<string> {
  const path = join(keyFolder(home), `${publicKey.slice(0, 16)}.key`);
  try {
    await mkdir(keyFolder(home), { recursive: true, mode: 0o700 });
    await writeFile(path, `# public key: ${publicKey}\n${privateKey}\n`, { mode: 0o600, flush: true });
    return path;
  } catch (error) {
    throw new BelfryError('refused', `The key cannot be saved: ${messageOf(error)}`);
  }
}

/** Gives a function that lists the keys on disk, reading again only the files that changed. */
export function keyReader(home: string): () => Promise<KeyFile[]> {
  let known = new Map<string, Promise<KeyFile[]>>();
  return async () => {
    const seen: typeof known = new Map();
    for (const name of await readdir(keyFolder(home)).catch(() => [])) {
      const path = join(keyFolder(home), name);
      const file = await stat(path).catch(() => undefined);
      if (!file?.isFile() || file.size > LARGEST_KEY_FILE) continue;
      const version = `${file.ctimeMs} ${file.size} ${name}`;
      const keys = known.get(version) ?? readKeyFile(path);
      // A file that cannot be read now is tried again next time.
      if (await keys.catch(() => false)) seen.set(version, keys);
    }
    known = seen;
    return (await Promise.all(seen.values())).flat();
  };
}

async function readKeyFile(path: string): Promise<KeyFile[]> {
  return (await keysIn(await readFile(path, 'utf8'))).map((key) => ({ ...key, path }));
}
