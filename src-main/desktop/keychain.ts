import { safeStorage } from 'electron';
import type { Memory } from './memory.ts';

/** Without a keyring, Linux offers `basic_text`, whose key is the same on every machine. */
export function hasKeychain(): boolean {
  if (!safeStorage.isEncryptionAvailable()) return false;
  return (
    process.platform !== 'linux' ||
    !['basic_text', 'unknown'].includes(safeStorage.getSelectedStorageBackend())
  );
}

export function savedPassword(memory: Memory, profile: string): string | undefined {
  const sealed = memory.kept.passwords[profile];
  try {
    return typeof sealed === 'string' ? safeStorage.decryptString(Buffer.from(sealed, 'base64')) : undefined;
  } catch {
    // The keychain is locked or was reset, so the person is asked.
    return undefined;
  }
}

/** With no password, forgets the saved one. */
export function savePassword(memory: Memory, profile: string, password: string | undefined): void {
  const { [profile]: _replaced, ...others } = memory.kept.passwords;
  const sealed = password && hasKeychain() && safeStorage.encryptString(password).toString('base64');
  memory.keep({ passwords: sealed ? { ...others, [profile]: sealed } : others });
}
