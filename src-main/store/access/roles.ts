import type { Role } from '../../model/access/role.ts';
import { call } from '../call.ts';
import type { Database } from '../database.ts';

export function readRoles(db: Database): Promise<Role[]> {
  return call(db, 'list_roles');
}

export function saveRole(
  db: Database,
  { name, rights }: Pick<Role, 'name' | 'rights'>,
  { isNew, baseRights }: { isNew: boolean; baseRights?: string[] },
): Promise<void> {
  return call(db, 'save_role', {
    role_name: name,
    new_rights: rights,
    is_new: isNew,
    base_rights: baseRights,
  });
}

export function deleteRole(db: Database, name: string): Promise<void> {
  return call(db, 'delete_role', { role_name: name });
}
