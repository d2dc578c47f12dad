import { camelCase } from '../../src-main/store/call.ts';
import type { Queryable } from '../../src-main/store/database.ts';

interface Field {
  name: string;
  type: string;
}

interface View {
  name: string;
  columns: Field[];
}

interface SqlFunction {
  name: string;
  parameters: (Field & { mode: 'i' | 'o' | 'b' | 'v' | 't' })[];
  /** How many of the last arguments have a default. */
  defaults: number;
  returnsSet: boolean;
  resultType: string;
  /** Empty unless the result is a table's row, or another composite. */
  resultColumns: Field[];
}

const columnsOf = (relation: string): string => `(
  select coalesce(json_agg(json_build_object('name', attname, 'type', format_type(atttypid, null)) order by attnum), '[]')
  from pg_attribute where attrelid = ${relation} and attnum > 0 and not attisdropped)`;

const VIEWS = `
  select relname::text as name, ${columnsOf('pg_class.oid')} as columns
  from pg_class
  where relnamespace = 'belfry'::regnamespace and 'security_barrier=true' = any (reloptions)
  order by relname`;

const FUNCTIONS = `
  select proname::text as name,
    (select coalesce(json_agg(json_build_object(
        'name', coalesce(name, ''), 'type', format_type(type, null), 'mode', coalesce(mode, 'i')) order by place), '[]')
     from unnest(proargnames, coalesce(proallargtypes, proargtypes::oid[]), proargmodes)
       with ordinality as parameter (name, type, mode, place)) as parameters,
    pronargdefaults::integer as defaults,
    proretset as "returnsSet",
    format_type(prorettype, null) as "resultType",
    ${columnsOf('typrelid')} as "resultColumns"
  from pg_proc join pg_type on pg_type.oid = prorettype
  where pronamespace = 'belfry'::regnamespace and prosecdef and prorettype <> 'trigger'::regtype
  order by proname`;

/** As `store/connections/column-values.ts` reads them. */
const SQL_TYPES: Record<string, string[]> = {
  boolean: ['boolean'],
  number: ['smallint', 'integer', 'bigint', 'numeric', 'real', 'double precision', 'oid'],
  string: [
    'text',
    'name',
    'uuid',
    'date',
    'interval',
    'timestamp with time zone',
    'timestamp without time zone',
  ],
  unknown: ['json', 'jsonb'],
};

const HEADING = `// Written by \`npm run catalog\`. What the catalog cannot know is stated in refinements.ts.
import type { JsonText, Views } from './types.ts';`;

export async function generateTypes(db: Queryable): Promise<string> {
  const views = await db.query<View>(VIEWS);
  const functions = await db.query<SqlFunction>(FUNCTIONS);
  const overloaded = functions.find(({ name }, index) => name === functions[index + 1]?.name);
  if (overloaded) throw new Error(`Two security definer functions are named ${overloaded.name}. Rename one.`);
  const viewEntries = views.flatMap(({ name, columns }) => member(camelCase(name), rowLines(name, columns)));
  const functionEntries = functions.flatMap((each) =>
    member(each.name, [...argumentLines(each), ...resultLines(each, views)]),
  );
  return [
    HEADING,
    '',
    'export interface CatalogViews {',
    ...indent(viewEntries),
    '}',
    '',
    'export interface CatalogFunctions {',
    ...indent(functionEntries),
    '}',
    '',
  ].join('\n');
}

function argumentLines({ name: owner, parameters, defaults }: SqlFunction): string[] {
  const inputs = parameters.filter(({ mode }) => mode !== 'o' && mode !== 't');
  if (inputs.length === 0) return ['args: Record<string, never>;'];
  const lines = inputs.map(({ name, type }, index) => {
    if (!name) throw new Error(`Argument ${index + 1} of ${owner} has no name. Give it one.`);
    const optional = index >= inputs.length - defaults ? '?' : '';
    return `${name}${optional}: ${typeOf(type, `${owner}.${name}`).replace('unknown', 'JsonText')} | null;`;
  });
  return member('args', lines);
}

function resultLines(each: SqlFunction, views: View[]): string[] {
  const { name, parameters, returnsSet, resultType, resultColumns } = each;
  if (resultType === 'void') return ['result: undefined;'];
  if (views.some((view) => view.name === resultType)) return [`row: Views['${camelCase(resultType)}'];`];
  const columns = [...resultColumns, ...parameters.filter(({ mode }) => mode !== 'i' && mode !== 'v')];
  if (columns.length > 0) return member('row', rowLines(name, columns, views));
  if (returnsSet) return member('row', rowLines(name, [{ name: 'item', type: resultType }]));
  return [`result: ${orNull(typeOf(resultType, `The result of ${name}`))};`];
}

function rowLines(owner: string, columns: Field[], views: View[] = []): string[] {
  return columns.map(({ name, type }) =>
    views.some((view) => view.name === type)
      ? `${camelCase(name)}: Views['${camelCase(type)}'];`
      : `${camelCase(name)}: ${orNull(typeOf(type, `${owner}.${name}`))};`,
  );
}

function typeOf(sqlType: string, place: string): string {
  if (sqlType.endsWith('[]')) return `${typeOf(sqlType.slice(0, -2), place)}[]`;
  const found = Object.keys(SQL_TYPES).find((type) => SQL_TYPES[type]?.includes(sqlType));
  if (found) return found;
  throw new Error(
    `${place} has the type ${sqlType}. Add it to SQL_TYPES in scripts/catalog/generate-types.ts.`,
  );
}

function orNull(type: string): string {
  return type === 'unknown' ? type : `${type} | null`;
}

function member(name: string, lines: string[]): string[] {
  return [`${name}: {`, ...indent(lines), '};'];
}

function indent(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
