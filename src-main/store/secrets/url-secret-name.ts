import { createHash } from 'node:crypto';
import { BelfryError } from '../../model/errors.ts';
import { isUrlSecret } from '../../model/secrets/url-secret.ts';

/** To make guessing a URL from its name slower. */
const ROUNDS = 1000;

/**
 * A URL has the same name everywhere, so a machine with no private key can tell that it is stored already.
 * The migration to format 2 works out the same.
 */
export function urlSecretName(url: string): string {
  let digest: Buffer = Buffer.from(url);
  for (let round = 0; round < ROUNDS; round++) digest = createHash('sha256').update(digest).digest();
  const host = /^https?:\/\/(?:[^/?#]*@)?([a-z0-9.-]{0,150})/i.exec(url)?.[1] ?? '';
  return `webhook:${host.toLowerCase()}:${digest.toString('hex', 0, 12)}`;
}

/** Whoever may edit can store a URL. This keeps them from storing theirs under the name of another. */
export function checkUrlSecret(name: string, value: string): void {
  if (!isUrlSecret(name) || urlSecretName(value.trim()) === name) return;
  throw new BelfryError(
    'refused',
    `The secret "${name}" can hold only the URL that it is named for. To use another, write that in its place.`,
  );
}
