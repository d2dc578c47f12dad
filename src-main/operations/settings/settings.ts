import * as z from 'zod';
import { BelfryError } from '../../model/errors.ts';
import { inputError, parseInput } from '../../model/parse.ts';
import { type Settings, settingsSchema } from '../../model/settings/settings.ts';
import { readSettings } from '../../store/settings/settings.ts';
import { nothing } from '../inputs.ts';
import { operation } from '../operation.ts';
import { saveChanges } from '../tasks/save-changes.ts';
import { metricsPortWarnings } from './metrics-port.ts';

export const get = operation(nothing, ({ db }) => readSettings(db));

/** What would go wrong, as things stand, if these keys were saved. */
export const warnings = operation(settingsSchema, ({ db }, settings) => metricsPortWarnings(db, settings));

const settingName = z.enum(Object.keys(settingsSchema.shape) as [keyof Settings]);

/** Sets the keys given and keeps the others. Null puts one back to its default. */
export const save = operation(z.partialRecord(settingName, z.unknown()), async (context, given) => {
  const entries = Object.entries(given);
  const set = parseInput(settingsSchema, Object.fromEntries(entries.filter(([, value]) => value !== null)));
  await saveChanges(context, {
    settings: { ...Object.fromEntries(entries.filter(([, value]) => value === null)), ...set },
  }).catch((error: unknown) => {
    if (!(error instanceof BelfryError) || error.problems.length === 0) throw error;
    throw inputError(error.problems.map((problem) => ({ ...problem, path: problem.path.slice(1) })));
  });
  return readSettings(context.db);
});
