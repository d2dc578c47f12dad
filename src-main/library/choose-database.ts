import { BelfryError } from '../model/errors.ts';
import { EMBEDDED, findProfile, readProfiles } from '../store/database/profiles.ts';

export interface DatabaseChoice {
  /** A PostgreSQL URL, or `embedded`. */
  database?: string;
  /** The name of a saved connection. */
  profile?: string;
}

export interface ChosenDatabase {
  /** A PostgreSQL URL, or `embedded`. */
  url: string;
  /** The saved connection that it came from. */
  profile?: string;
}

/** The database that was named, else `BELFRY_DATABASE_URL`, else the saved choice, else the embedded one. */
export async function chooseDatabase(
  home: string,
  { database, profile }: DatabaseChoice,
): Promise<ChosenDatabase> {
  if (database !== undefined && profile !== undefined) {
    throw new BelfryError('input', 'Give a database or a profile, not both.');
  }
  // An unset variable in a script must not send its work to some other database.
  if (database === '' || profile === '')
    throw new BelfryError('input', 'The name of the database or profile is empty.');
  const url = profile === undefined ? (database ?? process.env.BELFRY_DATABASE_URL) : undefined;
  if (url) return { url };
  const saved = await readProfiles(home);
  const found = findProfile(saved, profile ?? saved.chosen);
  return found.url === EMBEDDED ? { url: EMBEDDED } : { url: found.url, profile: found.name };
}
