import { randomInt } from 'node:crypto';
import { hostname } from 'node:os';
import * as z from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { nameSchema } from '../model/name.ts';
import { parseInput } from '../model/parse.ts';

export const DEFAULT_SLOTS = 64;

const choicesSchema = z.object({
  name: nameSchema.optional(),
  labels: z.array(nameSchema).max(100).default([]),
  slots: z.int().min(1).max(10_000).default(DEFAULT_SLOTS),
  onlyRequest: z.int().optional(),
});
export type DoerChoices = z.input<typeof choicesSchema>;

export interface DoerIdentity extends z.output<typeof choicesSchema> {
  id: number;
  name: string;
  host: string;
  os: string;
  version: string;
  pid: number;
  /** What `runOn` may name to reach this Doer. */
  tags: string[];
}

const OS_NAMES: Partial<Record<NodeJS.Platform, string>> = { win32: 'windows', darwin: 'macos' };

/** A Doer has a new identity each time it starts, so nothing claimed before a restart is mistaken for its own. */
export function newIdentity(choices: DoerChoices): DoerIdentity {
  const host = hostname();
  const { name = host, ...chosen } = parseInput(choicesSchema, choices);
  const os = OS_NAMES[process.platform] ?? process.platform;
  const tags = new Set([name, host, os, process.platform, ...chosen.labels].map((tag) => tag.toLowerCase()));
  return {
    ...chosen,
    id: randomInt(1, 2 ** 47),
    name,
    host,
    os,
    version: manifest.version,
    pid: process.pid,
    tags: [...tags],
  };
}
