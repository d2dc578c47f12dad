import * as z from 'zod';
import { quote } from '../model/problem-words.ts';

const DURATION =
  /^P(?=.)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?=.)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?$/i;
/** Years and months have no fixed length; as time limits, these serve. */
const DURATION_SECONDS = [365 * 86_400, 30 * 86_400, 86_400, 3600, 60, 1];
const BOUNDARY = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(?:\.\d+)?(Z|[+-]\d\d:\d\d)?$/;

/** An element that may be absent. An empty one counts as absent. */
function maybe<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodOptional<z.ZodType<z.output<Schema> | undefined>> {
  return z.preprocess((value) => (value === '' ? undefined : value), schema.optional()).optional();
}

/** An element with children, of which there may be none. */
function parent<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape, z.core.$loose>>> {
  return z.preprocess((value) => (value === '' ? {} : value), z.looseObject(shape));
}

const text = maybe(z.string());
const flag = maybe(z.stringbool({ truthy: ['true', '1'], falsy: ['false', '0'] }));
const count = z
  .string()
  .regex(/^0*[1-9]\d{0,3}$/, { error: ({ input }) => `${quote(input)} is not a count.` })
  .transform(Number);

/** In milliseconds. */
const duration = z
  .string()
  .regex(DURATION, { error: ({ input }) => `${quote(input)} is not a duration, such as PT30M.` })
  .transform((written) => {
    const amounts = DURATION.exec(written)?.slice(1) ?? [];
    return DURATION_SECONDS.reduce(
      (sum, seconds, index) => sum + Number(amounts[index] ?? 0) * seconds * 1000,
      0,
    );
  });

export interface Boundary {
  /** The wall-clock time, in milliseconds as if it were UTC. */
  wallClock: number;
  offset: string | undefined;
}

const boundary = z.string().transform((written, context): Boundary => {
  const [, date, time, seconds = ':00', offset] = BOUNDARY.exec(written) ?? [];
  const wallClock = Date.parse(`${date}T${time}${seconds}Z`);
  if (!date || Number.isNaN(wallClock) || !new Date(wallClock).toISOString().startsWith(date)) {
    context.addIssue(`${quote(written)} is not a time, such as 2030-03-01T09:00:00.`);
  }
  return { wallClock, offset };
});

export const WEEKDAY_ELEMENTS = [
  'Monday',
  'Tuesday',
  'Wednesday',
  'Thursday',
  'Friday',
  'Saturday',
  'Sunday',
];
const MONTH_ELEMENTS =
  'January February March April May June July August September October November December'.split(' ');

/** Empty elements such as `<Monday />`, as their positions in `names`. */
function namedSet(names: string[]): z.ZodType<number[]> {
  const shape = Object.fromEntries(names.map((name) => [name, z.unknown().optional()]));
  return z
    .strictObject(shape)
    .transform((found) => names.flatMap((name, index) => (name in found ? [index] : [])));
}

const weekdays = maybe(namedSet(WEEKDAY_ELEMENTS));
const months = maybe(namedSet(MONTH_ELEMENTS));
const ordinals = z.array(z.union([z.string().toLowerCase().pipe(z.literal('last')), count])).default([]);

const timedTrigger = parent({
  Enabled: flag,
  StartBoundary: maybe(boundary),
  EndBoundary: maybe(boundary),
  ExecutionTimeLimit: maybe(duration),
  RandomDelay: maybe(duration),
  Repetition: maybe(
    parent({ Interval: maybe(duration), Duration: maybe(duration), StopAtDurationEnd: flag }),
  ),
  ScheduleByDay: parent({ DaysInterval: maybe(count) }).optional(),
  ScheduleByWeek: parent({ WeeksInterval: maybe(count), DaysOfWeek: weekdays }).optional(),
  ScheduleByMonth: parent({ DaysOfMonth: maybe(parent({ Day: ordinals })), Months: months }).optional(),
  ScheduleByMonthDayOfWeek: parent({
    Weeks: maybe(parent({ Week: ordinals })),
    DaysOfWeek: weekdays,
    Months: months,
  }).optional(),
});
export type TimedTrigger = z.output<typeof timedTrigger>;

const action = parent({
  Command: text,
  Arguments: text,
  WorkingDirectory: text,
  ClassId: text,
  To: text,
  Cc: text,
  Bcc: text,
  Subject: text,
  Body: text,
  Attachments: maybe(parent({ File: z.union([z.string(), z.array(z.string())]).optional() })),
});
export type WindowsAction = z.output<typeof action>;

/** The parts of Task Scheduler's XML schema that bear on what runs, and when. */
export const windowsTaskSchema = parent({
  RegistrationInfo: maybe(parent({ URI: text, Description: text })),
  Principals: maybe(parent({ Principal: z.array(parent({ UserId: text, GroupId: text })).optional() })),
  Triggers: maybe(
    parent({
      TimeTrigger: z.array(timedTrigger).max(48).optional(),
      CalendarTrigger: z.array(timedTrigger).max(48).optional(),
    }),
  ),
  Settings: maybe(
    parent({
      Enabled: flag,
      MultipleInstancesPolicy: maybe(
        z
          .string()
          .toLowerCase()
          .pipe(z.enum(['ignorenew', 'parallel', 'queue', 'stopexisting'])),
      ),
      ExecutionTimeLimit: maybe(duration),
      StartWhenAvailable: flag,
      RestartOnFailure: maybe(parent({ Interval: duration, Count: count })),
      RunOnlyIfIdle: flag,
      RunOnlyIfNetworkAvailable: flag,
      DisallowStartIfOnBatteries: flag,
      WakeToRun: flag,
    }),
  ),
  Actions: parent({ Action: z.array(action).max(32).default([]) }),
});
export type WindowsTask = z.output<typeof windowsTaskSchema>;
