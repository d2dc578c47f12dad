import Anser from 'anser';
import { lastDrawn } from '../../src-main/model/runs/last-drawn.ts';
import type { OutputChunk } from '../../src-main/model/runs/run-report.ts';

export interface Span {
  text: string;
  /** Such as `ansi-red bold`. */
  classes: string;
}

/** Longer lines are broken, so that no one row is costly to draw. */
const LONGEST_ROW = 2000;
const MOST_CARRIED_CODES = 8;
const ESCAPE = '\u001b';
const COLOUR = new RegExp(`${ESCAPE}\\[[\\d;]*m`, 'g');
const RESET = new RegExp(`^${ESCAPE}\\[0*[m;]`);
/** Cursor moves, titles and links: everything but colours. */
const OTHER_ESCAPES = new RegExp(
  `${ESCAPE}(?:\\[[\\d;?]*[@-ln-~]|\\][^\u0007${ESCAPE}]*(?:\u0007|${ESCAPE}\\\\)|\\([A-Z])`,
  'g',
);

/** A run's output as rows, which grow as chunks arrive. Colours are worked out only for rows that are drawn. */
export class OutputLines {
  /** Without escape codes. */
  readonly rows: string[] = [];
  /** The rows that stand for output that was left out. */
  readonly gaps = new Set<number>();
  /** The byte offset that follows what has arrived. */
  nextOffset: number;
  widest = 0;
  private readonly coloured = new Map<number, string>();
  private carried: string[] = [];
  /** The last line, until it ends. It is shown as the last row, and replaced as it grows. */
  private unfinished = '';

  constructor(startOffset = 0) {
    this.nextOffset = startOffset;
  }

  append({ offset, text }: OutputChunk): void {
    if (offset > this.nextOffset) {
      this.unfinished = '';
      this.gaps.add(this.rows.length);
      this.rows.push(`… ${(offset - this.nextOffset).toLocaleString('en')} bytes left out …`);
    }
    this.nextOffset = offset + new TextEncoder().encode(text).length;
    if (this.unfinished) {
      this.rows.pop();
      this.coloured.delete(this.rows.length);
    }
    const lines = (this.unfinished + text).split('\n');
    lines.forEach((line, index) => {
      let rest = lastDrawn(line);
      for (; rest.length > LONGEST_ROW; rest = rest.slice(LONGEST_ROW))
        this.addRow(rest.slice(0, LONGEST_ROW), true);
      const ended = index < lines.length - 1;
      if (ended || rest) this.addRow(rest, ended);
      if (!ended) this.unfinished = rest && line.endsWith('\r') ? `${rest}\r` : rest;
    });
  }

  spans(row: number): Span[] {
    const coloured = this.coloured.get(row);
    if (!coloured) return [{ text: this.rows[row] ?? '', classes: '' }];
    return Anser.ansiToJson(coloured, { use_classes: true, remove_empty: true }).map(
      ({ content, fg, decorations }) => ({
        text: content,
        classes: [fg?.replace('bright-', ''), ...decorations].join(' ').trim(),
      }),
    );
  }

  /** The rows that hold `words`, in any letter case. */
  find(words: string): number[] {
    const wanted = words.toLowerCase();
    const found: number[] = [];
    if (wanted)
      this.rows.forEach((row, index) => void (row.toLowerCase().includes(wanted) && found.push(index)));
    return found;
  }

  private addRow(line: string, ended: boolean): void {
    let row = line;
    if (this.carried.length > 0 || row.includes(ESCAPE)) {
      row = row.replace(OTHER_ESCAPES, '');
      this.coloured.set(this.rows.length, this.carried.join('') + row);
      for (const code of ended ? (row.match(COLOUR) ?? []) : []) this.carry(code);
      row = row.replace(COLOUR, '');
    }
    this.widest = Math.max(this.widest, row.length);
    this.rows.push(row);
  }

  /** A colour lasts from line to line, until it is reset. */
  private carry(code: string): void {
    const kept = RESET.test(code) ? [] : this.carried.slice(1 - MOST_CARRIED_CODES);
    this.carried = RESET.test(code) && !code.includes(';') ? kept : [...kept, code];
  }
}
