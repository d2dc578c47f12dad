import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { chooseDatabase } from '../../src-main/library/choose-database.ts';
import { connect } from '../../src-main/library/connect.ts';
import { connectionSettings } from '../../src-main/store/connections/connection-settings.ts';
import { addressOf, NO_ADDRESS, urlOf } from '../../src-renderer/connections/address.ts';
import { runCli } from '../support/cli.ts';
import { createTestDatabase } from '../support/database.ts';
import { describeShared } from '../support/each-database.ts';
import { tempFolder } from '../support/scratch.ts';

const URL = 'postgres://clerk@db.example.com/belfry';

async function newHome() {
  const home = tempFolder('home');
  return { home, profiles: (await connect({ home, database: 'embedded' })).profiles };
}

afterEach(() => vi.unstubAllEnvs());

test('the database is the one named, else the variable, else the saved choice, else the embedded one', async () => {
  const { home, profiles } = await newHome();
  vi.stubEnv('BELFRY_DATABASE_URL', '');
  await profiles.save({ name: 'Finance', url: URL });
  expect(await chooseDatabase(home, {})).toEqual({ url: 'embedded' });
  await profiles.use({ name: 'finance' });
  await profiles.save({ name: 'Money', url: URL, replaces: 'Finance' });
  expect(await chooseDatabase(home, {})).toEqual({ url: URL, profile: 'Money' });
  vi.stubEnv('BELFRY_DATABASE_URL', 'postgres:///other');
  expect(await chooseDatabase(home, {})).toEqual({ url: 'postgres:///other' });
  expect(await chooseDatabase(home, { profile: 'money' })).toMatchObject({ url: URL });
  await expect(chooseDatabase(home, { profile: 'Mony' })).rejects.toThrow('Did you mean "Money"');
});

test('nothing falls back on the embedded database by accident', async () => {
  const { home, profiles } = await newHome();
  vi.stubEnv('BELFRY_DATABASE_URL', '');
  await profiles.save({ name: 'Finance', url: URL });
  await profiles.use({ name: 'Finance' });
  await expect(profiles.delete({ name: 'Finance' })).rejects.toThrow('saved choice');
  await expect(profiles.save({ name: 'Embedded', url: URL })).rejects.toMatchObject({ kind: 'conflict' });
  const path = join(home, 'profiles.json');
  writeFileSync(path, `\ufeff${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`);
  expect(await chooseDatabase(home, {})).toMatchObject({ url: URL });
  writeFileSync(path, '{ "chosen": ');
  await expect(chooseDatabase(home, {})).rejects.toThrow('profiles.json cannot be read');
});

test.each([
  'postgres://clerk:hunter22@db.example.com/belfry',
  'postgres://clerk@corp:hunter22@db.example.com/belfry',
  'postgres://db.example.com/belfry?password=hunter22',
  'postgres://db.example.com/belfry?pass%77ord=hunter22',
  'postgres://clerk:hunter22/x@db.example.com/belfry',
])('a password is neither saved nor repeated: %s', async (url) => {
  const { profiles } = await newHome();
  await expect(profiles.save({ name: 'Finance', url })).rejects.toMatchObject({
    kind: 'input',
    message: expect.not.stringContaining('hunter22'),
  });
  expect(await profiles.list()).toHaveLength(1);
});

test.each(['db.example.com', '::1', '/var/run/postgresql'])(
  "the console's form and the driver agree on %s",
  (host) => {
    const address = {
      ...NO_ADDRESS,
      host,
      port: '6432',
      database: 'tasks ü',
      user: 'a@b:c',
      sslmode: 'disable',
      rest: [['connect_timeout', '3']],
    };
    expect(addressOf(urlOf(address))).toEqual({ address, password: '' });
    expect(connectionSettings(urlOf(address)).config).toMatchObject({
      host,
      port: 6432,
      database: 'tasks ü',
      user: 'a@b:c',
    });
  },
);

describeShared('profile commands', () => {
  test('save, test and use a connection', async () => {
    const { url, createLogin } = await createTestDatabase('shared');
    const home = tempFolder('home');
    const belfry = (...args) => runCli(args, { home });
    await belfry('profile', 'add', 'stranger', (await createLogin()).url);
    expect(await belfry('profile', 'test', 'stranger')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^Reached .* on this machine/),
      stderr: expect.stringContaining('holds no role'),
    });
    await belfry('profile', 'add', 'team', url, '--use');
    expect(JSON.parse((await belfry('user', 'list', '--json')).stdout)).toMatchObject([{ login: 'owner' }]);
  });
});
