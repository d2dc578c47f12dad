import { expect, test } from 'vitest';
import { setClock } from '../support/clock.ts';
import { describeEachDatabase } from '../support/each-database.ts';
import { createFirm } from '../support/firm.ts';

describeEachDatabase('a time zone', (kind) => {
  test('gives a request its date before any Doer has looked', async () => {
    const firm = await createFirm(kind);
    await setClock(firm.db, '2030-01-01T19:00Z');
    const schedule = { daily: { at: '09:00' }, timezone: 'Asia/Calcutta' };
    await firm.add({ name: 'close', schedule, job: { wait: '0s' } });
    const [{ id }] = await firm.db.query("select belfry.request_run('close') as id");
    expect(await firm.belfry.runs.get({ id })).toMatchObject({ businessDate: '2030-01-02' });
  });
});
