export const RIGHTS = [
  'view',
  'view-output',
  'run',
  'kill',
  'suspend',
  'edit',
  'delete',
  'edit-code',
  'use-secrets',
  'holidays',
  'settings',
  'secrets',
  'roles',
  'audit',
  'doer',
] as const;
export type Right = (typeof RIGHTS)[number];

/** What each right allows, as screens and `belfry role rights` say it. */
export const RIGHT_MEANINGS: Record<Right, string> = {
  view: 'See tasks, runs, alarms and the log',
  'view-output': 'Read what runs printed',
  run: 'Run a task now, run it again, and mark a run done',
  kill: 'Kill a run, and mark it lost',
  suspend: 'Suspend and activate tasks, start maintenance, and drain Doers',
  edit: 'Create and change tasks',
  delete: 'Delete tasks',
  'edit-code': 'Write jobs that run code or touch files on a Doer',
  'use-secrets': 'Name secrets in tasks and settings',
  holidays: 'Change holiday sets',
  settings: 'Change the settings',
  secrets: 'Set and delete secrets',
  roles: 'Manage users and roles',
  audit: 'Read the audit trail',
  doer: 'Be a Doer',
};

/** These are over things that belong to no group, so a role held for some groups does not give them. */
export const WHOLE_DATABASE_RIGHTS: readonly Right[] = ['holidays', 'settings', 'roles', 'doer'];

/** Nobody can act on a task that they cannot see, so a role with one of these also has `view`. */
export const RIGHTS_THAT_NEED_VIEW: readonly Right[] = [
  'view-output',
  'run',
  'kill',
  'suspend',
  'edit',
  'delete',
];

/** The group of Belfry's own tasks, which only Admins see. */
export const SYSTEM_GROUP = 'Belfry';
