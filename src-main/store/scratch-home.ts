import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A home for the examples, apart from the person's own. */
export function createScratchHome(): string {
  return mkdtempSync(join(tmpdir(), 'belfry-demo-'));
}

/** Whatever the closing database still holds is left to the system's own clean-up. */
export async function removeScratchHome(home: string): Promise<void> {
  await rm(home, { recursive: true, force: true, maxRetries: 5 }).catch(() => {});
}
