import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../src-main/library/index.ts';
import { createTestDatabase } from '../support/database.ts';
import { describeShared } from '../support/each-database.ts';

describeShared('the library', () => {
  async function connected(options = {}) {
    const database = await createTestDatabase('shared', options);
    const belfry = await connect({ database: database.url, home: database.home });
    onTestFinished(() => belfry.close());
    return belfry;
  }

  test('operations are functions, and bad input names its keys', async () => {
    const belfry = await connected();
    await belfry.tasks.save({ task: { name: 'hello', job: { wait: '0s' } } });
    expect((await belfry.tasks.list()).rows).toMatchObject([{ name: 'hello' }]);
    await expect(belfry.tasks.list({ grop: 'a' })).rejects.toMatchObject({
      kind: 'input',
      problems: [{ path: ['grop'], message: expect.stringContaining('Did you mean "group"?') }],
    });
  });

  test('a name that is not an operation is refused', async () => {
    const belfry = await connected();
    for (const call of [belfry.tasks.nothing, belfry.nothing.list, belfry.tasks['list.length']]) {
      await expect(call()).rejects.toThrow(/no operation called/);
    }
  });

  test('a database that is not set up is refused until it is migrated', async () => {
    const belfry = await connected({ migrated: false });
    await expect(belfry.tasks.list()).rejects.toThrow(/db migrate/);
    await belfry.database.migrate();
    expect((await belfry.tasks.list()).rows).toEqual([]);
  });
});
