import { expect, test } from 'vitest';
import { FORMAT } from '../../src-main/store/database/schema-format.ts';
import { runCli } from '../support/cli.ts';
import { createTestDatabase } from '../support/database.ts';
import { describeEachDatabase } from '../support/each-database.ts';

const formats = Array.from({ length: FORMAT }, (_, index) => index + 1);

describeEachDatabase('a stored database', (kind) => {
  test.each(formats)('of format %i opens with its tasks, history, holidays and secrets', async (format) => {
    const target = await createTestDatabase(kind, { migrated: false });
    const belfry = async (...args) => {
      const { status, stdout, stderr } = await runCli(args, target);
      expect(status, stderr).toBe(0);
      return stdout;
    };
    await belfry('db', 'restore', `test/fixtures/formats/format-${format}.backup`);
    expect(await belfry('export')).toMatch(/Founders' Day.*name: close.*café.*name: report/s);
    const [run] = JSON.parse(await belfry('runs', '--task', 'close', '--json'));
    expect(run.status).toBe('done');
    expect(await belfry('output', String(run.id))).toContain('closed the books');
    expect(await belfry('secret', 'list')).toContain('ledger');
  });
});
