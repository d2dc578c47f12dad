import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import pg from 'pg';
import type { Queryable } from '../database.ts';
import { packageFile } from '../package-files.ts';

export interface Script {
  name: string;
  text: string;
}

/** One `create` statement of `db/code`. */
export interface Definition {
  kind: string;
  name: string;
  /** Its file and line. */
  place: string;
  text: string;
}

const INSTALL = 'db/install-code.sql';
const SETTINGS_AND_GRANTS = 'db/install-settings-and-grants.sql';
const DEFINITION_START = /^create (function|view|trigger|type) (\w+)/;
const CODE_STAMP = /^Belfry (\S+), code (\w+)$/;

export function scriptAt(name: string): Script {
  return { name, text: readFileSync(packageFile(name), 'utf8') };
}

function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}

function codeFiles(): Script[] {
  const folder = packageFile('db', 'code');
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.sql'))
    .map((path) => path.replaceAll('\\', '/'))
    .sort()
    .map((path) => ({ name: `db/code/${path}`, text: readFileSync(`${folder}/${path}`, 'utf8') }));
}

/** A definition starts at the left margin. Comments there are left out, so rewording one installs nothing. */
export function readDefinitions(): Definition[] {
  const definitions = new Map<string, Definition>();
  for (const file of codeFiles()) {
    let open: Definition | undefined;
    for (const [index, line] of file.text.split(/\r?\n/).entries()) {
      const place = `${file.name}:${index + 1}`;
      const [, kind, name] = DEFINITION_START.exec(line) ?? [];
      if (kind && name) {
        const twin = definitions.get(`${kind} ${name}`);
        if (twin) throw new Error(`${place}: the ${kind} ${name} is also defined at ${twin.place}.`);
        open = { kind, name, place, text: line };
        definitions.set(`${kind} ${name}`, open);
      } else if (line !== '' && !line.startsWith('--')) {
        if (!open) throw new Error(`${place}: expected a function, view, trigger or type.`);
        open.text += `\n${line}`;
      }
    }
  }
  return [...definitions.values()];
}

function ownCode(): { version: string; hash: string } {
  const { version } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8'));
  const texts = [...codeFiles(), scriptAt(SETTINGS_AND_GRANTS)].map(({ text }) => text);
  return { version, hash: hashOf(texts.join('')) };
}

/** How the database's code stands to this program's. Any code of one format serves every program of that format. */
export async function compareCode(db: Queryable): Promise<'same' | 'outdated' | 'newer'> {
  const [schema] = await db.query<{ stamp: string | null }>(
    "select obj_description(to_regnamespace('belfry'), 'pg_namespace') as stamp",
  );
  const [, version = '', hash] = CODE_STAMP.exec(schema?.stamp ?? '') ?? [];
  const own = ownCode();
  if (hash === own.hash) return 'same';
  return isLaterVersion(version, own.version) ? 'newer' : 'outdated';
}

function isLaterVersion(one: string, other: string): boolean {
  // The last character puts 1.0.0 after 1.0.0-beta.
  const sortable = (version: string): string =>
    `${version.replaceAll(/\d+/g, (part) => part.padStart(8, '0'))}~`;
  return sortable(one) > sortable(other);
}

function installScript(definitions: Definition[]): Script {
  const settings = scriptAt(SETTINGS_AND_GRANTS).text;
  const rows = definitions.map(({ kind, name, place, text }) => {
    // Only making a function again clears a setting that it should no longer get.
    const hash = hashOf(text.includes('security definer') ? text + settings : text);
    const about = [kind, name, place, hash].map(pg.escapeLiteral).join(', ');
    return `,\n\n(${about}, $definition$${text}$definition$)`;
  });
  return { name: INSTALL, text: scriptAt(INSTALL).text.replace(' /* definitions */', () => rows.join('')) };
}

/** Takes the code away, so that a migration is free to change the tables. */
export function removeCodeScript(): Script {
  return installScript([]);
}

export function codeScripts(definitions = readDefinitions()): Script[] {
  const { version, hash } = ownCode();
  return [
    installScript(definitions),
    scriptAt(SETTINGS_AND_GRANTS),
    { name: "the code's version", text: `comment on schema belfry is 'Belfry ${version}, code ${hash}';` },
  ];
}
