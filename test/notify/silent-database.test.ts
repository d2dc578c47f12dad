import { expect, test } from 'vitest';
import { openSharedDatabase } from '../../src-main/store/connections/shared-database.ts';
import { describeShared } from '../support/each-database.ts';
import { startWebhook } from '../support/mailbox.ts';
import { startRelay } from '../support/relay.ts';
import { cleanUpLater } from '../support/scratch.ts';
import { until } from '../support/until.ts';
import { createOffice } from './office.ts';

describeShared('a database that falls silent', () => {
  test('is told of by webhook, and so is its return', async () => {
    const hook = await startWebhook();
    const office = await createOffice('shared', { settings: { alertTo: hook.url } });
    const relay = await startRelay(office.url);
    const db = openSharedDatabase(relay.url);
    cleanUpLater(() => db.close());
    await office.doer({ db });
    await office.add({ name: 'close', job: { command: 'exit 1' } });
    await office.run('close');
    await office.quiet();
    relay.cut();
    await until(() => hook.calls.length === 1);
    relay.mend();
    await until(() => hook.calls.length === 2);
    expect(hook.calls.map(({ body }) => body.notices)).toMatchObject([
      [{ event: 'raised', kind: 'database' }],
      [{ event: 'recovered', kind: 'database' }],
    ]);
  });
});
