import type { Right } from './rights.ts';

export interface Role {
  name: string;
  rights: Right[];
  builtIn: boolean;
  /** How many logins hold it. */
  users: number;
}
