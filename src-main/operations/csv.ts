import { stringify } from 'csv-stringify/sync';

export type CsvCell = string | number | null | undefined;

/**
 * Rows as CSV in which cells stay text: one that a spreadsheet would take for a formula gets a leading
 * apostrophe. `first` marks the start of a file, where a byte-order mark tells Excel that it is UTF-8.
 */
export function csvText(rows: readonly (readonly CsvCell[])[], { first = true } = {}): string {
  return stringify([...rows], {
    bom: first,
    record_delimiter: 'windows',
    escape_formulas: true,
    // Spreadsheets in some locales also split on these.
    quoted_match: /[;\t\r\n]/,
    cast: { number: (value) => ({ value: String(value), escape_formulas: false }) },
  });
}
