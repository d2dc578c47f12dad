import { call, callForRows, json } from '../call.ts';
import type { Database } from '../database.ts';
import { keysToSealTo } from './doer-key.ts';
import { seal } from './sealing.ts';

export interface SealedUrls {
  sealedTo: string[];
  /** While a shared database has no key, `sealed` is the URL itself, which only Doers can read. */
  secrets: { name: string; sealed: string }[];
}

/** Seals those of the URLs, given by their names, that the database lacks. It takes only the public key. */
export async function sealNewUrls(
  db: Database,
  home: string,
  urls: ReadonlyMap<string, string>,
): Promise<SealedUrls | undefined> {
  if (urls.size === 0) return undefined;
  const { keys, stored } = await call(db, 'find_stored_urls', { names: [...urls.keys()] });
  const isStored = new Set(stored);
  const lacking = [...urls].filter(([name]) => !isStored.has(name));
  if (lacking.length === 0) return undefined;
  const sealedTo = keys.length === 0 && db.kind === 'embedded' ? await keysToSealTo(db, home) : keys;
  const secrets: SealedUrls['secrets'] = [];
  for (const [name, url] of lacking)
    secrets.push({ name, sealed: sealedTo.length > 0 ? await seal(name, url, sealedTo) : url });
  return { sealedTo, secrets };
}

/** Seals the URLs that an upgrade found, or that were saved before there was a key. */
export async function sealWaitingUrls(db: Database, home: string): Promise<void> {
  const waiting = await callForRows(db, 'doer_read_unsealed_urls');
  const urls = await sealNewUrls(db, home, new Map(waiting.map(({ name, url }) => [name, url])));
  if (urls?.sealedTo.length) await call(db, 'doer_seal_urls', { urls: json(urls) });
}
