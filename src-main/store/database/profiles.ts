import { randomUUID } from 'node:crypto';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { BelfryError, messageOf } from '../../model/errors.ts';
import { didYouMean } from '../../model/nearest-word.ts';
import { parseInput } from '../../model/parse.ts';

/** Both the name and the URL of the profile that is always there. */
export const EMBEDDED = 'embedded';

const profilesSchema = z.object({
  /** The one that is opened when none is named. */
  chosen: z.string().default(EMBEDDED),
  /** A URL here never holds a password. */
  profiles: z.array(z.object({ name: z.string(), url: z.string() })).default([]),
});
export type Profiles = z.output<typeof profilesSchema>;
export type Profile = Profiles['profiles'][number];

export const EMBEDDED_PROFILE: Profile = { name: EMBEDDED, url: EMBEDDED };

function pathIn(home: string): string {
  return join(home, 'profiles.json');
}

/** A damaged file is an error: falling back on the embedded database would send work to the wrong one. */
export async function readProfiles(home: string): Promise<Profiles> {
  try {
    return parseInput(profilesSchema, JSON.parse(new TextDecoder().decode(await readFile(pathIn(home)))));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return { chosen: EMBEDDED, profiles: [] };
    throw new BelfryError(
      'refused',
      `${pathIn(home)} cannot be read. Mend or delete it: ${messageOf(error)}`,
    );
  }
}

export async function writeProfiles(home: string, profiles: Profiles): Promise<void> {
  const unfinished = `${pathIn(home)}.${randomUUID()}`;
  await writeFile(unfinished, `${JSON.stringify(profiles, null, 2)}\n`, { mode: 0o600, flush: true });
  await rename(unfinished, pathIn(home));
}

/** Letter case does not matter. */
export function profileNamed({ profiles }: Profiles, name: string): Profile | undefined {
  return [EMBEDDED_PROFILE, ...profiles].find((each) => each.name.toLowerCase() === name.toLowerCase());
}

export function findProfile(saved: Profiles, name: string): Profile {
  const found = profileNamed(saved, name);
  if (found) return found;
  const hint = didYouMean(
    name,
    saved.profiles.map((profile) => profile.name),
  );
  throw new BelfryError('not-found', `There is no profile called "${name}".${hint}`);
}
