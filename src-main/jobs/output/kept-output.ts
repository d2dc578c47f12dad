import type { OutputChunk } from '../../model/runs/run-report.ts';
import { storableBytes } from '../../store/storable-text.ts';

const SMALL_PIECE = 2048;
/** The database drops whole chunks from the middle, so a large one would keep more than the limit. */
const LARGEST_CHUNK = 100_000;

function isContinuation(byte: number | undefined): boolean {
  return byte !== undefined && (byte & 0xc0) === 0x80;
}

/** Joins small writes, so that a byte at a time costs no more memory than a page at a time. */
function append(pieces: Buffer[], bytes: Buffer): void {
  const last = pieces.at(-1);
  if (last && last.length + bytes.length < SMALL_PIECE)
    pieces[pieces.length - 1] = Buffer.concat([last, bytes]);
  else pieces.push(bytes);
}

function chunksOf(bytes: Buffer, offset: number): OutputChunk[] {
  const chunks: OutputChunk[] = [];
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = Math.min(start + LARGEST_CHUNK, bytes.length);
    while (isContinuation(bytes[end])) end--;
    chunks.push({ offset: offset + start, text: bytes.toString('utf8', start, end) });
  }
  return chunks;
}

/** Output that has not been taken yet: the first half of the limit, and the latest half. */
export class KeptOutput {
  private readonly half: number;
  private written = 0;
  private head: Buffer[] = [];
  private headTaken = 0;
  private tail: Buffer[] = [];
  private tailSize = 0;
  /** The latest writes, as they came. Most of a flood is dropped from here, and is never decoded. */
  private raw: Buffer[] = [];
  private rawSize = 0;

  constructor(limitBytes: number) {
    this.half = Math.floor(limitBytes / 2);
  }

  /** Bytes ever written, kept or not. */
  get size(): number {
    this.storeRaw();
    return this.written;
  }

  /** The bytes must not divide a character. */
  write(bytes: Buffer): void {
    if (this.written < this.half) {
      this.store(storableBytes(bytes));
      return;
    }
    append(this.raw, bytes);
    this.rawSize += bytes.length;
    for (let first = this.raw[0]; first && this.rawSize - first.length >= this.half; first = this.raw[0]) {
      this.raw.shift();
      this.rawSize -= first.length;
      this.skip(first.length);
    }
  }

  take(): OutputChunk[] {
    this.storeRaw();
    const head = Buffer.concat(this.head);
    const tail = Buffer.concat(this.tail);
    const chunks = [...chunksOf(head, this.headTaken), ...chunksOf(tail, this.written - tail.length)];
    this.headTaken += head.length;
    this.head = [];
    this.tail = [];
    this.tailSize = 0;
    return chunks;
  }

  /** From the latest back, since bytes that are not text grow, and fewer of them fill the tail. */
  private storeRaw(): void {
    const stored: Buffer[] = [];
    for (let size = 0; size < this.half && this.raw.length > 0; size += stored[0]?.length ?? 0) {
      const bytes = this.raw.pop() ?? Buffer.alloc(0);
      this.rawSize -= bytes.length;
      stored.unshift(storableBytes(bytes));
    }
    if (this.rawSize > 0) this.skip(this.rawSize);
    [this.raw, this.rawSize] = [[], 0];
    for (const bytes of stored) this.store(bytes);
  }

  /** What comes later fills the tail, so all that is before these bytes goes too. */
  private skip(byteCount: number): void {
    this.written += byteCount;
    [this.tail, this.tailSize] = [[], 0];
  }

  private store(text: Buffer): void {
    let bytes = text;
    const room = this.half - this.written;
    this.written += bytes.length;
    if (room > 0) {
      let cut = Math.min(room, bytes.length);
      while (isContinuation(bytes[cut])) cut--;
      append(this.head, bytes.subarray(0, cut));
      bytes = bytes.subarray(cut);
    }
    if (bytes.length === 0) return;
    append(this.tail, bytes);
    this.tailSize += bytes.length;
    this.trimTail();
  }

  private trimTail(): void {
    for (let first = this.tail[0]; first && this.tailSize > this.half; first = this.tail[0]) {
      let cut = Math.min(this.tailSize - this.half, first.length);
      while (isContinuation(first[cut])) cut++;
      this.tailSize -= cut;
      if (cut === first.length) this.tail.shift();
      else this.tail[0] = first.subarray(cut);
    }
  }
}
