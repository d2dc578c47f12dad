import { randomBytes } from 'node:crypto';
import { createClient } from '../../src-main/model/client.ts';
import { invoke } from '../../src-main/operations/invoke.ts';
import type { Operations } from '../../src-main/operations/table.ts';
import type { Database } from '../../src-main/store/database.ts';
import { createFirm } from '../support/firm.ts';

export type Team = Awaited<ReturnType<typeof createTeam>>;

export function unique(prefix: string) {
  return `${prefix}_${randomBytes(4).toString('hex')}`;
}

export function clientOn(db: Database, home: string): Operations {
  return createClient((name, input) => invoke({ db, home, progress() {} }, name, input));
}

/** A shared database, and a way to let logins in. `user('Manager', 'Finance')` holds that role for that group. */
export async function createTeam(options = {}) {
  const firm = await createFirm('shared', options);
  async function user(role?: string, group?: string) {
    const made = await firm.createLogin(role?.toLowerCase().replaceAll(/\W/g, '_'));
    if (role) await firm.belfry.users.add({ login: made.login, roles: [{ role, group }] });
    return { ...made, belfry: clientOn(made.db, firm.home) };
  }
  return { ...firm, user };
}

/** What a promise fails with, or undefined. */
export function failureOf(work: Promise<unknown>) {
  return work.then(
    () => undefined,
    (error) => error,
  );
}
