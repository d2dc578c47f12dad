import { harmlessLine } from './harmless.ts';
import type { JsonOption } from './options.ts';
import { printJsonPages, say, write } from './print.ts';
import { localTime, localZone } from './times.ts';

type Cell = string | number | null | undefined;

export interface Column<Row> {
  title: string;
  cell(row: Row): Cell;
  /** The column is left out while every cell in it is empty. */
  optional?: boolean;
}

export interface TableOptions<Row = never> extends JsonOption {
  /** A row's JSON, if that is not the row itself. */
  asJson?(row: Row): unknown;
  /** Said in place of a table with no rows. */
  empty: string;
  /** By default, standard output. */
  to?: NodeJS.WriteStream;
}

/** A longer cell is printed whole, and pushes only its own row out of line. */
const WIDEST_COLUMN = 60;
const PLAIN_ASCII = /^[ -~]*$/;

/** A column of RFC 3339 times, shown in this machine's zone, which its title names. */
export function timeColumn<Row>(title: string, time: (row: Row) => string | null | undefined): Column<Row> {
  return {
    // Naming the zone loads the zone data, which JSON output has no need of.
    get title(): string {
      return `${title} (${localZone()})`;
    },
    cell: (row) => localTime(time(row)),
  };
}

/** Prints rows as a table, or with `json` as they are. Rows may come as pages, which are printed as they arrive. */
export async function printTable<Row>(
  rows: readonly Row[] | AsyncIterable<readonly Row[]>,
  columns: Column<Row>[],
  options: TableOptions<Row>,
): Promise<void> {
  const pages = Symbol.asyncIterator in rows ? rows : onePage(rows);
  if (options.json) return printJsonPages(pages, options.asJson);
  const widths = columns.map(() => 0);
  let titled = false;
  for await (const page of pages) {
    if (page.length === 0) continue;
    const cells = page.map((row) => columns.map((column) => harmlessLine(String(column.cell(row) ?? ''))));
    const titleOf = ({ title, optional }: Column<Row>, index: number): string =>
      optional && cells.every((row) => row[index] === '') ? '' : title;
    const lines = titled ? cells : [columns.map(titleOf), ...cells];
    titled = true;
    if (!(await write(await aligned(lines, widths), options.to))) return;
  }
  if (!titled) say(options.empty);
}

/** Prints `Label  value` lines about one thing, leaving out the empty ones. */
export async function printFields(fields: [label: string, value: Cell][]): Promise<void> {
  const lines = fields
    .filter(([, value]) => (value ?? '') !== '')
    .flatMap(([label, value]) =>
      String(value)
        .split(/\r?\n/)
        .map((line, index) => [index === 0 ? label : '', line].map(harmlessLine)),
    );
  await write(await aligned(lines, [0, 0]));
}

async function* onePage<Row>(rows: readonly Row[]): AsyncIterable<readonly Row[]> {
  yield rows;
}

/** Widens `widths` to fit, so that later pages line up with earlier ones. */
async function aligned(lines: string[][], widths: number[]): Promise<string> {
  const widthOf = lines.every((line) => line.every((cell) => PLAIN_ASCII.test(cell)))
    ? (cell: string): number => cell.length
    : (await import('string-width')).default;
  for (const line of lines) {
    line.forEach((cell, index) => {
      widths[index] = Math.max(widths[index] ?? 0, Math.min(WIDEST_COLUMN, widthOf(cell)));
    });
  }
  const padded = (cell: string, index: number): string =>
    widths[index] ? `${cell}${' '.repeat(Math.max(0, widths[index] - widthOf(cell)))}  ` : '';
  return lines.map((line) => `${line.map(padded).join('').trimEnd()}\n`).join('');
}
