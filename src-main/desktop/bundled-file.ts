import { join } from 'node:path';

/** A file of the desktop's build, such as `preload/preload.cjs`. Only `main/main.js` may include this module. */
export function bundledFile(path: string): string {
  return join(import.meta.dirname, '..', path);
}
