import { createRequire } from 'node:module';

/** The lock lasts until the descriptor is closed. Some file systems have no locks, and musl has no build. */
export function takeLock(descriptor: number): 'taken' | 'held' | 'unsupported' {
  try {
    const locks: typeof import('fs-native-extensions') = createRequire(import.meta.url)(
      'fs-native-extensions',
    );
    return locks.tryLock(descriptor) ? 'taken' : 'held';
  } catch {
    return 'unsupported';
  }
}
