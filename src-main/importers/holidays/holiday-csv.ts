import { parse } from 'csv-parse/sync';
import { BelfryError } from '../../model/errors.ts';
import { MOST_HOLIDAYS } from '../../model/holidays/holiday-set.ts';
import { quote } from '../../model/problem-words.ts';
import { indexOfName } from '../../model/schedules/calendar-words.ts';
import { type Day, formatDay, WEEKDAY_NAMES } from '../../model/time/day.ts';
import { type HolidayEntry, holidayEntry } from './holiday-entry.ts';
import { DATE_ORDERS, type DateOrder, readDateCell } from './spreadsheet-date.ts';

interface Row {
  line: number;
  cells: string[];
}

interface Table {
  rows: Row[];
  dateColumn: number;
  endColumn: number | undefined;
  nameColumn: number | undefined;
}

type Refuse = (line: number | undefined, message: string, options?: { needsOrder: boolean }) => never;

const DATE_TITLE = /date|datum|fecha|^day$|^start|^from|^first/i;
const END_TITLE = /^(end|until|to|through|last)\b/i;
const NAME_TITLE = /name|holiday|description|summary|subject|title|event|occasion/i;
const SAMPLE_ROWS = 50;
const MOST_COLUMNS = 100;

function isDate(cell: string | undefined): boolean {
  return readDateCell(cell ?? '') !== undefined;
}

function rowsOf(text: string, delimiter: string, most: number): Row[] {
  const rows: Row[] = [];
  parse(text, {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_empty_values: true,
    trim: true,
    comment: '#',
    comment_no_infix: true,
    to: most,
    on_record: (cells: string[], { lines }) => {
      rows.push({ line: lines, cells: cells.slice(0, MOST_COLUMNS) });
      return cells;
    },
  });
  return rows;
}

/** The separator is the one that leaves dates in cells of their own. */
function separatorOf(text: string): string {
  const score = (separator: string): number => {
    try {
      return rowsOf(text, separator, SAMPLE_ROWS).filter(({ cells }) => cells.some(isDate)).length;
    } catch {
      return 0;
    }
  };
  return ['\t', ';', '|', ','].reduce((best, each) => (score(each) > score(best) ? each : best));
}

function tableOf(all: Row[], refuse: Refuse): Table {
  const sample = all.slice(0, SAMPLE_ROWS);
  const isHeader = ({ cells }: Row): boolean =>
    !cells.some(isDate) && cells.some((cell) => DATE_TITLE.test(cell) && !/\d/.test(cell));
  const firstDated = sample.findIndex(({ cells }) => cells.some(isDate));
  if (firstDated < 0)
    refuse(
      undefined,
      'No dates were found. Give each holiday a row with a date, such as 2030-01-01, not a day number.',
    );
  // A title may hold a date too, but rows of holidays do not come before the header.
  const titled = sample.findLastIndex((row, index) => index <= firstDated && isHeader(row));
  const lateHeader = sample.findIndex((row, index) => {
    const aboveDate = row.cells[sample[index + 1]?.cells.findIndex(isDate) ?? -1];
    return index > firstDated && index <= firstDated + 2 && isHeader(row) && DATE_TITLE.test(aboveDate ?? '');
  });
  const headerAt = titled >= 0 ? titled : lateHeader >= 0 ? lateHeader : firstDated - 1;
  const titles = all[headerAt]?.cells ?? [];
  const rows = all.slice(headerAt + 1).filter(({ cells }) => cells.join() !== titles.join());
  const width = Math.max(...sample.map(({ cells }) => cells.length));
  const columns = Array.from({ length: width }, (_, column) => ({
    column,
    title: titles[column] ?? '',
    cells: rows.slice(0, SAMPLE_ROWS).map(({ cells }) => cells[column] ?? ''),
  }));
  const dated = columns.filter(({ cells }) => cells.some(isDate));
  const end = dated.length > 1 ? dated.find(({ title }) => END_TITLE.test(title)) : undefined;
  const [start, rival] = dated.filter((each) => each !== end);
  if (!start || rival) {
    refuse(
      rows[0]?.line,
      'It is not clear which column holds the dates. Keep one, or title two "Start" and "End".',
    );
  }
  const isWords = (cell: string): boolean => /\p{L}/u.test(cell) && indexOfName(cell, WEEKDAY_NAMES) < 0;
  const worded = columns.filter((each) => !dated.includes(each) && each.cells.some(isWords));
  const name = [/name/i, NAME_TITLE, /^/]
    .map((test) => worded.find(({ title }) => test.test(title)))
    .find(Boolean);
  return { rows, dateColumn: start.column, endColumn: end?.column, nameColumn: name?.column };
}

/** The one order in which all the dates exist. If both do and it matters, that is for the user to say. */
function orderOf(dates: { line: number; cell: string }[], refuse: Refuse): DateOrder {
  const read = dates.map((date) => ({ ...date, days: readDateCell(date.cell) }));
  const [dayFirst, monthFirst] = DATE_ORDERS.map((order) =>
    read.find(({ days }) => days?.[order] !== undefined && Object.values(days).includes(undefined)),
  );
  if (dayFirst && monthFirst) {
    const other = `${quote(dayFirst.cell)} on line ${dayFirst.line} has the day first`;
    refuse(monthFirst.line, `${quote(monthFirst.cell)} has the month first, but ${other}.`);
  }
  if (dayFirst || monthFirst) return dayFirst ? 'day-first' : 'month-first';
  const unsure = read.find(({ days }) => days?.['day-first'] !== days?.['month-first']);
  if (!unsure) return 'day-first';
  const meanings = DATE_ORDERS.map((order) => formatDay(unsure.days?.[order] ?? 0)).join(' or ');
  return refuse(unsure.line, `${quote(unsure.cell)} could be ${meanings}, and no other date settles it.`, {
    needsOrder: true,
  });
}

/** Holidays from a table with a column of dates, and perhaps one of names and one of last days. */
export function readHolidayCsv(text: string, fileName: string, dateOrder?: DateOrder): HolidayEntry[] {
  const refuse: Refuse = (line, message, options) => {
    const fault = `${fileName}${line ? `:${line}` : ''}: ${message}`;
    if (!options?.needsOrder) throw new BelfryError('input', fault);
    throw new BelfryError('input', fault, {
      remedy: 'give-date-order',
      problems: [{ path: ['dateOrder'], message: fault }],
    });
  };
  const tooMany = `A set can hold at most ${MOST_HOLIDAYS.toLocaleString('en-US')} days.`;
  let all: Row[];
  try {
    all = rowsOf(text, separatorOf(text), MOST_HOLIDAYS + SAMPLE_ROWS + 1);
  } catch (error) {
    return refuse(undefined, `This is not a well-formed CSV file. ${String(error).slice(0, 300)}`);
  }
  const { rows, dateColumn, endColumn = -1, nameColumn = -1 } = tableOf(all, refuse);
  const dates = rows.flatMap(({ line, cells }) =>
    [dateColumn, endColumn].map((at) => ({ line, cell: cells[at] ?? '' })),
  );
  const order = dateOrder ?? orderOf(dates, refuse);
  let room = MOST_HOLIDAYS;
  return rows.map(({ line, cells }) => {
    const dayIn = (cell: string): Day =>
      readDateCell(cell)?.[order] ??
      refuse(
        line,
        `${cell ? `${quote(cell)} is not a date` : 'This row has no date'}. Write YYYY-MM-DD, or remove the row.`,
      );
    const first = dayIn(cells[dateColumn] ?? '');
    const length = (cells[endColumn] ? dayIn(cells[endColumn]) : first) - first + 1;
    if (length < 1) refuse(line, 'This holiday ends before it starts.');
    room -= length;
    if (room < 0) refuse(line, tooMany);
    return holidayEntry(
      cells[nameColumn] ?? '',
      Array.from({ length }, (_, later) => formatDay(first + later)),
      length,
    );
  });
}
