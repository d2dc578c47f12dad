import { fileURLToPath } from 'node:url';

export function entryCommand(name: string): { program: string; args: string[]; env: Record<string, string> } {
  const file = fileURLToPath(new URL(`../${name}.entry.ts`, import.meta.url));
  const tsx = new URL('../../../node_modules/tsx/dist/loader.mjs', import.meta.url).href;
  return { program: process.execPath, args: ['--import', tsx, file], env: { ELECTRON_RUN_AS_NODE: '1' } };
}

export function resourcePath(...parts: string[]): string {
  return fileURLToPath(new URL(`../../../resources/${parts.join('/')}`, import.meta.url));
}
