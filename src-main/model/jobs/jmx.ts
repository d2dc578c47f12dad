import * as z from 'zod';
import {
  addressSchema,
  argumentsSchema,
  filledTextSchema,
  loginFields,
  oneOfKeys,
  shown,
  wordSchema,
} from './fields.ts';
import { bridgeFields } from './java.ts';
import { kindOfJob } from './kind.ts';

const jmxOptionsSchema = z
  .strictObject({
    /** `service:jmx:...`, or `host:port` for a JVM's own agent. */
    url: addressSchema,
    mbean: filledTextSchema,
    operation: wordSchema.optional(),
    arguments: argumentsSchema.optional(),
    attribute: wordSchema.optional(),
    ...loginFields,
    ...bridgeFields,
  })
  .superRefine(oneOfKeys(['operation', 'attribute']))
  .superRefine(oneOfKeys(['attribute', 'arguments'], { required: false }));

export const jmx = kindOfJob({
  options: jmxOptionsSchema,
  main: 'url',
  summarize: ({ operation, attribute, mbean }) =>
    `${operation ? `Call ${operation} on` : `Read ${attribute} of`} ${shown(mbean)}`,
});
