import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import * as z from 'zod';
import { timezoneSchema } from '../model/time/time.ts';

export const modeSchema = z.enum(['doer', 'talker']);
export const preferencesSchema = z.strictObject({
  theme: z.enum(['system', 'light', 'dark']),
  zone: z.union([z.literal(''), timezoneSchema]),
  notifications: z.boolean(),
  startAtLogin: z.boolean(),
});

/** A damaged part is forgotten, so that the console always opens. */
const rememberedSchema = z.object({
  preferences: preferencesSchema.catch({
    theme: 'system',
    zone: '',
    notifications: true,
    startAtLogin: false,
  }),
  window: z
    .object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximized: z.boolean() })
    .optional()
    .catch(undefined),
  /** These two are by database. */
  modes: z.record(z.string(), modeSchema).catch({}),
  views: z.record(z.string(), z.string()).catch({}),
  /** By profile, each encrypted with a key in the keychain. */
  passwords: z.record(z.string(), z.string()).catch({}),
});
type Remembered = z.infer<typeof rememberedSchema>;

const WRITE_AFTER_MS = 1000;

/** What the console keeps between launches, in one file. */
export class Memory {
  kept: Remembered;
  private readonly file: string;
  private writing: NodeJS.Timeout | undefined;

  constructor(file: string) {
    this.file = file;
    try {
      this.kept = rememberedSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
    } catch {
      this.kept = rememberedSchema.parse({});
    }
  }

  /** For what changes with every key press. */
  keepSoon(change: Partial<Remembered>): void {
    this.kept = { ...this.kept, ...change };
    this.writing ??= setTimeout(() => this.keep({}), WRITE_AFTER_MS);
  }

  keep(change: Partial<Remembered>): void {
    clearTimeout(this.writing);
    this.writing = undefined;
    this.kept = { ...this.kept, ...change };
    try {
      writeFileSync(`${this.file}.new`, JSON.stringify(this.kept), { mode: 0o600 });
      renameSync(`${this.file}.new`, this.file);
    } catch (error) {
      // A full disk must not stop a Doer.
      console.error(error);
    }
  }
}
