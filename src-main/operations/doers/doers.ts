import * as z from 'zod';
import { nameSchema } from '../../model/name.ts';
import { call } from '../../store/call.ts';
import { read } from '../../store/read.ts';
import { nothing } from '../inputs.ts';
import { operation } from '../operation.ts';

export const list = operation(nothing, ({ db }) =>
  read(db).selectFrom('doerList').selectAll().orderBy('name').orderBy('startedAt').execute(),
);

/** Makes a Doer take nothing new, and exit when its jobs have ended. With `force`, it kills them. */
export const drain = operation(
  z.strictObject({ name: nameSchema, force: z.boolean().default(false) }),
  async ({ db }, { name, force }) => ({
    doers: await call<number>(db, 'stop_doer', name, force),
  }),
);
