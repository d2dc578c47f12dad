import type * as z from 'zod';
import type { Operation, OperationProgress } from './operation.ts';

/**
 * Every operation, by subject. Each export of a subject's module is one operation. A subject loads when
 * first used, which keeps the command line quick to start.
 */
export const subjects = {
  tasks: () => import('./tasks.ts'),
  forecast: () => import('./forecast.ts'),
  holidays: () => import('./holidays.ts'),
  editing: () => import('./editing.ts'),
  examples: () => import('./examples.ts'),
  runs: () => import('./runs.ts'),
  database: () => import('./database.ts'),
  doctor: () => import('./doctor.ts'),
  service: () => import('./service.ts'),
  runExport: () => import('./run-export.ts'),
  overview: () => import('./overview.ts'),
  doers: () => import('./doers.ts'),
  maintenance: () => import('./maintenance.ts'),
  settings: () => import('./settings.ts'),
  users: () => import('./users.ts'),
  roles: () => import('./roles.ts'),
  secrets: () => import('./secrets.ts'),
  keys: () => import('./keys.ts'),
  audit: () => import('./audit.ts'),
  profiles: () => import('./profiles.ts'),
  alarms: () => import('./alarms.ts'),
  deliveries: () => import('./deliveries.ts'),
  log: () => import('./log.ts'),
  health: () => import('./health.ts'),
  status: () => import('./status.ts'),
  files: () => import('./files.ts'),
};

export interface CallOptions {
  onProgress?(progress: OperationProgress): void;
}

type Call<Of> =
  Of extends Operation<infer Input, infer Result>
    ? Record<never, never> extends z.input<Input>
      ? (input?: z.input<Input>, options?: CallOptions) => Promise<Result>
      : (input: z.input<Input>, options?: CallOptions) => Promise<Result>
    : never;

type Subjects = { [Subject in keyof typeof subjects]: Awaited<ReturnType<(typeof subjects)[Subject]>> };

/** The operations as functions: `operations.tasks.list({ group: 'Finance' })`. */
export type Operations = {
  [Subject in keyof Subjects]: { [Name in keyof Subjects[Subject]]: Call<Subjects[Subject][Name]> };
};
