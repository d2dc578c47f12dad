import { call, json } from '../call.ts';
import type { Views } from '../catalog/types.ts';
import type { Database } from '../database.ts';
import { read } from '../read.ts';

export interface SecretToSave {
  name: string;
  /** Null lets the settings and every group use it. */
  group?: string | null;
  isNew?: boolean;
  sealed: string;
  sealedTo: string[];
}

export function readSecretList(db: Database): Promise<Views['secretList'][]> {
  return read(db).selectFrom('secretList').selectAll().orderBy('name').execute();
}

/** Of those that the settings or a visible task name. */
export async function readUnsetSecrets(db: Database): Promise<string[]> {
  const rows = await read(db).selectFrom('unsetSecretList').select('name').execute();
  return rows.flatMap(({ name }) => name ?? []);
}

/** Gives the group that it now belongs to. */
export function saveSecret(db: Database, secret: SecretToSave): Promise<string | null> {
  return call(db, 'set_secret', { item: json(secret) });
}

export function deleteSecret(db: Database, name: string): Promise<void> {
  return call(db, 'delete_secret', { secret_name: name });
}
