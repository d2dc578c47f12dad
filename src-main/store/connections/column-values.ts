import pg from 'pg';

type Parser = (text: string) => unknown;

const TEXT_ARRAY = 1009;
const asText: Parser = (text) => text;

/** Every connection asks for ISO dates in UTC, so `2030-01-01 05:05:00.25+00` needs only rearranging. */
function instant(text: string): string {
  if (!text.endsWith('+00')) return text;
  return `${text.slice(0, 10)}T${text.slice(11, 19)}.${text.slice(20, -3).padEnd(3, '0').slice(0, 3)}Z`;
}

function defaultParser(type: number): Parser {
  return pg.types.getTypeParser(type, 'text');
}

function arrayOf(parse: Parser): Parser {
  return (text) => (defaultParser(TEXT_ARRAY)(text) as (string | null)[]).map((item) => item && parse(item));
}

/** By type id, where the values that `Queryable` promises differ from pg's own. */
const parsers: Record<number, Parser> = {
  20: Number, // bigint
  1016: arrayOf(Number),
  1700: Number, // numeric
  1231: arrayOf(Number),
  1184: instant, // timestamptz
  1185: arrayOf(instant),
  1082: asText, // date
  1182: arrayOf(asText),
  1114: asText, // timestamp
  1186: asText, // interval
  2278: () => undefined, // void
};

export const columnValues: pg.CustomTypesConfig = {
  getTypeParser: (type: number) => parsers[type] ?? defaultParser(type),
};
