import * as z from 'zod';
import { nameSchema } from '../name.ts';
import { oneOrMany } from '../one-or-many.ts';
import { secretReferenceSchema } from '../secrets/secret.ts';
import { durationBetween } from '../time/duration.ts';

export const DEFAULT_ALARM_SETTINGS = {
  remindEvery: '1h',
  suspendedFor: '1d',
  waitingFor: '12h',
  waitingForDoer: '5m',
  waitingForRun: '1h',
  backlog: 20,
} as const;
export const DEFAULT_HEARTBEAT_URL_EVERY = '1m';

export const alarmSettingsSchema = z.strictObject({
  remindEvery: durationBetween('1s').optional(),
  /** How long a task that was active may stay suspended before it alarms. */
  suspendedFor: durationBetween('1s').optional(),
  waitingFor: durationBetween('1s').optional(),
  /** How long a run may wait for a slot or a Doer, with none in sight. */
  waitingForDoer: durationBetween('1s').optional(),
  /** How long a run may wait for a lock or an earlier run, behind one that takes unusually long. */
  waitingForRun: durationBetween('1s').optional(),
  /** How many waiting runs make a backlog. */
  backlog: z.int().min(1).optional(),
});

const pathSchema = z
  .string()
  .trim()
  .max(1000)
  .regex(/^(\/|\\\\|[a-z]:[\\/])/i, {
    error: ({ input }) => `"${input}" is not a full path. Doers may start in any folder.`,
  });

const logAgentSchema = z
  .strictObject({ file: pathSchema.optional(), module: pathSchema.optional(), runOn: nameSchema.optional() })
  .refine(
    ({ file, module }) => (file === undefined) !== (module === undefined),
    'Give either "file" or "module".',
  );
export type LogAgent = z.infer<typeof logAgentSchema>;

export const logSettingsSchema = z.strictObject({
  database: z.boolean().optional(),
  agents: oneOrMany(logAgentSchema, 10).optional(),
});

/** `9464`, `0.0.0.0:9464` or `[::]:9464`. A port alone is on loopback. */
export function readListenAddress(text: string): { host: string; port: number } | undefined {
  const [, bracketed, named, port] = /^(?:\[([\da-f:]+)\]:|([\w.-]+):)?(\d{1,5})$/i.exec(text) ?? [];
  const isPort = Number(port) >= 1 && Number(port) <= 65_535;
  return isPort ? { host: bracketed ?? named ?? '127.0.0.1', port: Number(port) } : undefined;
}

export const listenAddressSchema = z
  .union([z.int(), z.string().trim()])
  .refine((address) => readListenAddress(String(address)), {
    error: ({ input }) =>
      `"${input}" is not a port, such as 9464, or an address and port, such as 0.0.0.0:9464.`,
  });

export const monitoringSchema = z.strictObject({
  heartbeatUrl: z
    .union([
      z.url({ protocol: /^https?$/, error: 'This must be an http or https URL.' }),
      secretReferenceSchema,
    ])
    .optional(),
  heartbeatEvery: durationBetween('1s').optional(),
  /** Where each Doer serves Prometheus metrics. */
  metrics: listenAddressSchema.optional(),
});
