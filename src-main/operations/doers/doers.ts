import * as z from 'zod';
import { nameSchema } from '../../model/name.ts';
import { readDoers } from '../../store/doers/doers.ts';
import { stopDoer } from '../../store/doers/stop-doer.ts';
import { nothing } from '../inputs.ts';
import { operation } from '../operation.ts';

export const list = operation(nothing, ({ db }) => readDoers(db));

/** Makes a Doer take nothing new, and exit when its jobs have ended. With `force`, it kills them. */
export const drain = operation(
  z.strictObject({ name: nameSchema, force: z.boolean().default(false) }),
  async ({ db }, { name, force }) => ({
    doers: await stopDoer(db, name, { force }),
  }),
);
