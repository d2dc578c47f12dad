// Bundles the command line, the library and every `*.entry.ts` into dist/.
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { root } from './project.js';

/** Nearly every command loads these, and one file loads far faster than their hundreds. */
const BUNDLED =
  /^(zod|kysely|pg|pg-connection-string|pgpass|commander|cron-parser|fastest-levenshtein)(\/|$)/;

const leavePackagesOut = {
  name: 'leave-packages-out',
  setup(build) {
    build.onResolve({ filter: /^[^./]/ }, ({ path, importer, kind }) => {
      if (kind === 'entry-point') return undefined;
      const wanted = importer.includes('node_modules') ? path !== 'pg-native' : BUNDLED.test(path);
      return wanted ? undefined : { path, external: true };
    });
  },
};

/** A text that changes whenever a file in or under `paths` does. */
export function fingerprint(paths) {
  const hash = createHash('sha256');
  for (const path of paths.map((name) => join(root, name))) {
    const names = statSync(path).isDirectory() ? readdirSync(path, { recursive: true }).sort() : [''];
    for (const name of names) {
      const stats = statSync(join(path, name), { throwIfNoEntry: false });
      hash.update(`${name} ${stats?.size} ${stats?.mtimeMs}\n`);
    }
  }
  return hash.digest('hex');
}

/** Runs `build` unless `output` exists and was made from `sources` as they are now. */
export async function unlessFresh(output, sources, build) {
  const stamp = join(root, output, '.sources');
  const current = fingerprint(sources);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === current) return;
  await build();
  writeFileSync(stamp, current);
}

export function bundle() {
  return unlessFresh(
    'dist',
    ['src-main', 'package.json', 'package-lock.json', 'scripts/bundle.js'],
    async () => {
      const { build } = await import('esbuild');
      const entries = readdirSync(join(root, 'src-main'), { recursive: true })
        .filter((name) => name.endsWith('.entry.ts'))
        .map((name) => ({ in: join('src-main', name), out: basename(name, '.entry.ts') }));
      const { outputFiles } = await build({
        absWorkingDir: root,
        entryPoints: [...entries, { in: 'src-main/library/index.ts', out: 'library' }],
        outdir: 'dist',
        chunkNames: 'chunks/[name]-[hash]',
        bundle: true,
        splitting: true,
        format: 'esm',
        platform: 'node',
        target: 'node20',
        minifySyntax: true,
        minifyWhitespace: true,
        lineLimit: 200,
        plugins: [leavePackagesOut],
        // Node 20 has no `navigator`, and without one pg loads all of fetch() to learn where it is running.
        define: { navigator: '{"userAgent":"Node.js"}' },
        // The bundled CommonJS packages require Node's own modules.
        banner: {
          js: "import{createRequire as __requireAt}from'node:module';const require=__requireAt(import.meta.url);",
        },
        write: false,
        logLevel: 'silent',
      });
      // A running Doer loads chunks as it needs them, so old ones stay, and entries change last.
      const isEntry = (file) => basename(dirname(file.path)) === 'dist';
      for (const file of outputFiles) if (!isEntry(file) && !existsSync(file.path)) replace(file);
      for (const file of outputFiles) if (isEntry(file)) replace(file);
    },
  );
}

function replace({ path, contents, text }) {
  const unfinished = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(unfinished, contents, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  renameSync(unfinished, path);
}
