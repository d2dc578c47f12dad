import type { OutputChunk } from '../../model/runs/run-report.ts';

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
  /** Bytes ever written, kept or not. */
  size = 0;
  private readonly half: number;
  private head: Buffer[] = [];
  private headTaken = 0;
  private tail: Buffer[] = [];
  private tailSize = 0;

  constructor(limitBytes: number) {
    this.half = Math.floor(limitBytes / 2);
  }

  write(text: string): void {
    let bytes = Buffer.from(text);
    const room = this.half - this.size;
    this.size += bytes.length;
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

  take(): OutputChunk[] {
    const head = Buffer.concat(this.head);
    const tail = Buffer.concat(this.tail);
    const chunks = [...chunksOf(head, this.headTaken), ...chunksOf(tail, this.size - tail.length)];
    this.headTaken += head.length;
    this.head = [];
    this.tail = [];
    this.tailSize = 0;
    return chunks;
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
