import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import config from '../../.dependency-cruiser.js';
import { packageBin, root } from '../../scripts/project.js';
import { tempFolder } from '../support/scratch.ts';

const MAIN = 'model schedule store notify jobs doer importers operations library cli desktop'.split(' ');
const neighbours = MAIN.slice(1).map((later, place) => [`src-main/${MAIN[place]}`, `src-main/${later}`]);

const FORBIDDEN = [
  ...neighbours.map(([earlier, later]) => ['folder-order', `${earlier}/bad.ts`, `${later}/leaf.ts`]),
  ['folder-order', 'src-renderer/data/bad.ts', 'src-renderer/navigation/leaf.ts'],
  ['folder-order', 'src-renderer/navigation/bad.ts', 'src-renderer/parts/leaf.ts'],
  ['folder-order', 'src-renderer/parts/bad.tsx', 'src-renderer/runs/leaf.ts'],
  ['client-takes-the-table-only', 'src-main/model/client.ts', 'src-main/store/leaf.ts'],
  ['unlisted-folder', 'src-main/extras/bad.ts', 'src-main/model/leaf.ts'],
  ['shell-comes-last', 'src-renderer/log/bad.tsx', 'src-renderer/shell/leaf.ts'],
  ['renderer-stays-out-of-main', 'src-renderer/log/stored.tsx', 'src-main/store/leaf.ts'],
  ['no-node-in-the-window', 'src-renderer/log/files.tsx', 'node:fs'],
  ['no-node-in-the-window', 'src-main/model/files.ts', 'node:fs'],
  ['electron-in-desktop-only', 'src-main/cli/window.ts', 'electron'],
];

const ALLOWED = [
  ...neighbours.map(([earlier, later]) => [`${later}/good.ts`, `${earlier}/leaf.ts`]),
  ['src-main/desktop/window.ts', 'electron'],
  ['src-renderer/main.tsx', 'src-renderer/shell/leaf.ts'],
  ['src-renderer/audit/good.tsx', 'src-renderer/runs/leaf.ts'],
];

// No file is in a circle here, only the two folders.
const CIRCLE = [
  ['src-renderer/tasks/page.tsx', 'src-renderer/editor/leaf.ts'],
  ['src-renderer/editor/form.tsx', 'src-renderer/tasks/leaf.ts'],
];

let violations;
const brokenBy = (path) => violations.filter(({ from }) => from === path).map(({ rule }) => rule.name);

beforeAll(() => {
  const project = tempFolder();
  const write = (path, text) => {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    writeFileSync(join(project, path), text);
  };
  for (const [from, to] of [...FORBIDDEN.map((row) => row.slice(1)), ...ALLOWED, ...CIRCLE]) {
    const isOurs = to.startsWith('src-');
    if (isOurs) write(to, 'export type Leaf = string;');
    const name = isOurs ? `./${posix.relative(posix.dirname(from), to)}` : to;
    write(
      from,
      from.endsWith('.tsx')
        ? `export const page = <a onClick={() => import('${name}')} />;`
        : `import type { Leaf } from '${name}';`,
    );
  }
  const options = ['--config', join(root, '.dependency-cruiser.js'), '--output-type', 'json'];
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [packageBin('dependency-cruiser', 'depcruise'), ...options, 'src-main', 'src-renderer'],
    { cwd: project, encoding: 'utf8' },
  );
  expect(stderr).toBe('');
  violations = JSON.parse(stdout).summary.violations;
});

test.each(FORBIDDEN)('%s keeps %s from importing %s', (rule, from) => {
  expect(brokenBy(from)).toEqual([rule]);
});

test.each(ALLOWED)('%s may import %s', (from) => {
  expect(brokenBy(from)).toEqual([]);
});

test('two screens may not import each other', () => {
  expect(brokenBy('src-renderer/tasks')).toEqual(['circle-of-folders']);
  expect(brokenBy('src-renderer/audit')).toEqual([]);
});

test('every rule is broken above, and fails the linter', () => {
  expect(new Set(violations.map(({ rule }) => `${rule.severity} ${rule.name}`))).toEqual(
    new Set(config.forbidden.map(({ name }) => `error ${name}`)),
  );
});
