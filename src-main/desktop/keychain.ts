import { safeStorage } from 'electron';
import type { ChosenDatabase } from '../library/choose-database.ts';
import type { Memory } from './memory.ts';

/** Without a keyring, Linux offers `basic_text`, whose key is the same on every machine. */
export function hasKeychain(): boolean {
  if (!safeStorage.isEncryptionAvailable()) return false;
  return (
    process.platform !== 'linux' ||
    !['basic_text', 'unknown'].includes(safeStorage.getSelectedStorageBackend())
  );
}

/** A password is sealed with its address, so a profile that is pointed elsewhere does not take it along. */
export function savedPassword(memory: Memory, { profile, url }: ChosenDatabase): string | undefined {
  const sealed = profile === undefined ? undefined : memory.kept.passwords[profile];
  try {
    const saved = sealed && JSON.parse(safeStorage.decryptString(Buffer.from(sealed, 'base64')));
    return saved?.url === url ? saved.password : undefined;
  } catch {
    // The keychain is locked or was reset, so the person is asked.
    return undefined;
  }
}

export function savePassword(memory: Memory, { profile, url }: ChosenDatabase, password: string): void {
  if (profile === undefined || !hasKeychain()) return;
  const sealed = safeStorage.encryptString(JSON.stringify({ url, password })).toString('base64');
  memory.keep({ passwords: { ...memory.kept.passwords, [profile]: sealed } });
}

export function forgetPassword(memory: Memory, profile: string): void {
  const { [profile]: _forgotten, ...passwords } = memory.kept.passwords;
  memory.keep({ passwords });
}
