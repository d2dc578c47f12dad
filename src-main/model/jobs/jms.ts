import * as z from 'zod';
import { filledTextSchema, loginFields, oneOfKeys, shown, textMapSchema, textSchema } from './fields.ts';
import { bridgeFields } from './java.ts';
import { kindOfJob } from './kind.ts';

export const DEFAULT_CONNECTION_FACTORY = 'ConnectionFactory';

const jmsOptionsSchema = z
  .strictObject({
    /** Its JNDI name. */
    connectionFactory: filledTextSchema.optional(),
    queue: filledTextSchema.optional(),
    topic: filledTextSchema.optional(),
    text: textSchema,
    properties: textMapSchema(z.string().min(1)).optional(),
    ...loginFields,
    ...bridgeFields,
  })
  .superRefine(oneOfKeys(['queue', 'topic']));

export const jms = kindOfJob({
  options: jmsOptionsSchema,
  main: 'text',
  files: ['text'],
  summarize: ({ queue, topic }) => `Send a message to ${queue ? 'queue' : 'topic'} ${shown(queue ?? topic)}`,
});
