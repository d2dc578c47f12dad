export interface HeldRole {
  role: string;
  /** Null for all groups, and '' for the tasks that have none. */
  group: string | null;
}

export interface User {
  login: string;
  /** The schema's owner, who is always Admin. */
  owner: boolean;
  /** Belfry created the login, so it may change its password or drop it. */
  madeHere: boolean;
  roles: HeldRole[];
}
