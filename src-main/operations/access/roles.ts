import * as z from 'zod';
import { completeRights, RIGHTS, type Right } from '../../model/access/rights.ts';
import { nameSchema } from '../../model/name.ts';
import { call } from '../../store/call.ts';
import { nothing } from '../inputs.ts';
import { operation } from '../operation.ts';

export interface Role {
  name: string;
  rights: Right[];
  builtIn: boolean;
  /** How many logins hold it. */
  users: number;
}

const roleInput = z.strictObject({
  name: nameSchema,
  rights: z
    .array(z.string().trim().toLowerCase().pipe(z.enum(RIGHTS)))
    .min(1, 'A role needs at least one right.')
    .transform(completeRights),
});

export const list = operation(nothing, ({ db }) => call<Role[]>(db, 'list_roles'));

export const add = operation(roleInput, async ({ db }, role) => {
  await call(db, 'save_role', role.name, role.rights, true);
  return role;
});

/** Replaces a role's rights, for everyone who holds it, at once. */
export const change = operation(roleInput, async ({ db }, role) => {
  await call(db, 'save_role', role.name, role.rights, false);
  return role;
});

/** Refused while someone holds it. */
const remove = operation(z.strictObject({ name: nameSchema }), async ({ db }, { name }) => {
  await call(db, 'delete_role', name);
  return { name };
});

export { remove as delete };
