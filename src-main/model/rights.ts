export const RIGHTS = [
  'view',
  'view-output',
  'run',
  'kill',
  'suspend',
  'edit',
  'delete',
  'edit-code',
  'holidays',
  'settings',
  'secrets',
  'roles',
  'audit',
  'doer',
] as const;
export type Right = (typeof RIGHTS)[number];

/** The group of Belfry's own tasks, which only Admins see. */
export const SYSTEM_GROUP = 'Belfry';
