import { createReadStream, createWriteStream } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import * as z from 'zod';
import { BelfryError, messageOf } from '../../../model/errors.ts';
import type { Part } from './dump.ts';

/** A backup is gzip around this line, then one line of JSON for each part. */
const FIRST_LINE = 'Belfry backup';
const LONGEST_LINE_BYTES = 400_000_000;

const partSchema: z.ZodType<Part> = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('header'), format: z.int().min(1), madeAt: z.string(), rows: z.int() }),
  z.object({ kind: z.literal('table'), name: z.string(), columns: z.array(z.string()).min(1) }),
  z.object({ kind: z.literal('rows'), rows: z.custom<string[][]>(Array.isArray) }),
  z.object({ kind: z.literal('sequences'), values: z.record(z.string(), z.string()) }),
]);

/** The parts that may follow each kind. */
const MAY_FOLLOW: Record<Part['kind'] | 'start', Part['kind'][]> = {
  start: ['header'],
  header: ['table'],
  table: ['table', 'rows', 'sequences'],
  rows: ['table', 'rows', 'sequences'],
  sequences: [],
};

/** The file gets its name only once it is whole and on disk. Only this user can read it. */
export async function writeBackup(path: string, parts: AsyncIterable<Part>): Promise<void> {
  const unfinished = `${path}.${process.pid}.part`;
  async function* lines(): AsyncGenerator<string> {
    yield `${FIRST_LINE}\n`;
    for await (const part of parts) yield `${JSON.stringify(part)}\n`;
  }
  try {
    await pipeline(lines, createGzip({ level: 3 }), createWriteStream(unfinished, { mode: 0o600 }));
    const file = await open(unfinished, 'r+');
    await file.sync().finally(() => file.close());
    await rename(unfinished, path);
  } catch (error) {
    await rm(unfinished, { force: true }).catch(() => {});
    if (error instanceof BelfryError) throw error;
    throw new BelfryError('refused', `The backup could not be written to ${path}: ${messageOf(error)}`);
  }
}

/** Throws, at the latest when the last part has been read, if the file is not a whole backup. */
export async function* readBackup(path: string): AsyncGenerator<Part> {
  const input = new PassThrough();
  // A failure destroys `input`, and so reaches the loop below.
  pipeline(createReadStream(path), createGunzip(), input).catch(() => {});
  let last: keyof typeof MAY_FOLLOW | undefined;
  try {
    for await (const line of linesOf(input)) {
      if (last === undefined) {
        last = 'start';
        continue;
      }
      const part = partSchema.safeParse(JSON.parse(line)).data;
      if (!part || !MAY_FOLLOW[last].includes(part.kind)) throw new Error('a line is out of place');
      last = part.kind;
      yield part;
    }
    if (last !== 'sequences') throw new Error('it ends early');
  } catch (error) {
    const cause =
      error instanceof Error && 'syscall' in error ? 'cannot be read' : 'is not a whole Belfry backup';
    throw new BelfryError('input', `${path} ${cause}: ${messageOf(error)}. Nothing was changed.`);
  } finally {
    input.on('error', () => {}).destroy();
  }
}

/** Not `readline`, which reads 1,024 lines ahead, and here each is about a megabyte. */
async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let pieces: Buffer[] = [];
  let lineBytes: number | undefined;
  for await (let chunk of chunks) {
    if (lineBytes === undefined && !chunk.toString().startsWith(`${FIRST_LINE}\n`)) {
      throw new Error('it holds something else');
    }
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n')) {
      yield Buffer.concat([...pieces, chunk.subarray(0, end)]).toString();
      [pieces, lineBytes, chunk] = [[], 0, chunk.subarray(end + 1)];
    }
    pieces.push(chunk);
    lineBytes = (lineBytes ?? 0) + chunk.length;
    if (lineBytes > LONGEST_LINE_BYTES) throw new Error('a line is longer than 400 MB');
  }
  if (lineBytes) yield Buffer.concat(pieces).toString();
}
