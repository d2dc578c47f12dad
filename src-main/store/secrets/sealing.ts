import { isWebhook } from '../../model/alarms/delivery.ts';
import { BelfryError } from '../../model/errors.ts';
import type { Key } from './key-files.ts';
import { checkUrlSecret } from './url-secret-name.ts';

/** A secret as the database holds it. It is safe to keep on disk. */
export interface SealedSecret {
  name: string;
  /** An age file, in base64; or a webhook URL that waits for the database's first key. */
  sealed: string;
}

/** The name is sealed with the value, so that a sealed value copied under another name does not open. */
export async function seal(name: string, value: string, publicKeys: readonly string[]): Promise<string> {
  const { Encrypter } = await import('age-encryption');
  const encrypter = new Encrypter();
  for (const publicKey of publicKeys) encrypter.addRecipient(publicKey);
  return Buffer.from(await encrypter.encrypt(`${name}\n${value}`)).toString('base64');
}

export async function unsealWith(keys: readonly Key[], secret: SealedSecret): Promise<string> {
  const value = isWebhook(secret.sealed) ? secret.sealed : await decrypt(keys, secret);
  checkUrlSecret(secret.name, value);
  return value;
}

export async function decrypt(keys: readonly Key[], { name, sealed }: SealedSecret): Promise<string> {
  const { Decrypter } = await import('age-encryption');
  const decrypter = new Decrypter();
  for (const { privateKey } of keys) decrypter.addIdentity(privateKey);
  const text = await decrypter.decrypt(Buffer.from(sealed, 'base64'), 'text').catch((cause: unknown) => {
    const advice = 'Add the key file to this machine, or set the secret again.';
    throw new BelfryError('refused', `No key on this machine opens the secret "${name}". ${advice}`, {
      cause,
    });
  });
  if (text.startsWith(`${name}\n`)) return text.slice(name.length + 1);
  throw new BelfryError('refused', `The secret "${name}" was sealed under another name. Set it again.`);
}
