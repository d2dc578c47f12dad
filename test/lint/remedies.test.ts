import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replyTo } from '../../src-main/desktop/replies.ts';
import { knownRemedy } from '../../src-main/model/remedies.ts';
import { valueOfReply } from '../../src-preload/reply.ts';
import { createFirm } from '../support/firm.ts';

const SHARED = ['importers', 'model', 'operations', 'schedule', 'store'].map((name) => `src-main/${name}`);
/** Wordings for the command line, and what only the command line shows: `why`'s advice, `doctor`, services. */
const MAY_NAME_COMMANDS =
  /(remedies|remedy-words|alarm-words|explain-task|doctor|-checkups|package-files)\.ts$|\/services\//;
const COMMAND_OR_OPTION = /(["`]|: )belfry [a-z]|(?<!if )[ (]--[a-z]/;
const COMMENT = /^\s*(\/\/|\/?\*|--)/;

function linesIn(...folders: string[]) {
  return folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, `${name}`)))
    .filter((path) => /\.(ts|sql)$/.test(path))
    .flatMap((path) =>
      readFileSync(path, 'utf8')
        .split('\n')
        .map((line) => ({ path: path.replaceAll('\\', '/'), line })),
    );
}

test('a message that every interface shows names no command or option', () => {
  const naming = linesIn('db/code', ...SHARED).filter(
    ({ path, line }) => !MAY_NAME_COMMANDS.test(path) && !COMMENT.test(line) && COMMAND_OR_OPTION.test(line),
  );
  expect(naming).toEqual([]);
});

test('every remedy that SQL names has its words', () => {
  const named = linesIn('db/code').flatMap(({ line }) => /remedy => '(.*?)'/.exec(line)?.[1] ?? []);
  expect(named).toContain('create-login');
  expect(named.map(knownRemedy)).toEqual(named);
});

test('a program gets cause and remedy as data, and the console words the remedy its own way', async () => {
  const { belfry } = await createFirm();
  const add = () => belfry.users.add({ login: 'nobody_here', roles: [{ role: 'Operator' }] });
  const reason = 'There is no login named "nobody_here" on this server.';
  await expect(add()).rejects.toMatchObject({
    reason,
    remedy: 'create-login',
    message: `${reason} To make one, add it with --create.`,
  });

  // From the worker to the main process, and on to the window.
  const reply = await replyTo(async () => valueOfReply(await replyTo(add)));
  expect(() => valueOfReply(reply)).toThrow(
    expect.objectContaining({ message: `${reason} To make one, tick “Create this login on the server”.` }),
  );

  const file = { name: 'tasks.yaml', bytes: Buffer.from('holidaySets:\n  - { name: a, preset: Narnia }') };
  await expect(belfry.files.apply({ file })).rejects.toMatchObject({
    reason: expect.stringMatching(/^tasks.yaml:2: .* is not a preset\.$/),
    remedy: 'list-presets',
  });
});
