import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startCli } from '../support/cli.ts';
import { describeShared } from '../support/each-database.ts';
import { startPostgres } from '../support/postgres.ts';
import { tempFolder } from '../support/scratch.ts';
import { until } from '../support/until.ts';
import { ADMIN, createOffice } from './office.ts';

const PASSWORD = 'correct-horse-battery';

describeShared('two Doer processes', () => {
  test('send exactly the expected mails through a mail outage, a database outage and a crash', {
    timeout: 400_000,
  }, async () => {
    const server = await startPostgres(['fsync = off']);
    const office = await createOffice('shared', {
      server,
      mail: { password: PASSWORD },
      settings: { lease: '6s' },
    });
    const { belfry, mailbox, url } = office;
    await belfry.keys.generate();
    await belfry.secrets.set({ name: 'smtp', value: PASSWORD });
    const homes = { north: tempFolder('home'), south: tempFolder('home') };
    for (const home of Object.values(homes))
      cpSync(`${office.home}/keys`, `${home}/keys`, { recursive: true });
    const start = (name) => startCli(['doer', '--name', name], { url, home: homes[name] });

    // Three hundred tasks were missed before any Doer came.
    const daily = {
      daily: { at: new Date(Date.now() - 3_600_000).toISOString().slice(11, 16) },
      timezone: 'UTC',
    };
    const tasks = Array.from({ length: 300 }, (_, index) => ({
      name: `branch-${index}`,
      schedule: daily,
      job: { wait: '0s' },
      alarmTo: ['branches@example.com', 'audit@example.com'],
    }));
    await belfry.files.apply({ file: { name: 'tasks.json', bytes: Buffer.from(JSON.stringify({ tasks })) } });
    await office.db.query(
      `update belfry.plans set through = through - interval '3 hours', opened_at = opened_at - interval '3 hours',
         next_at = next_at - interval '1 day', plan_at = plan_at - interval '1 day'
       where task_id in (select id from belfry.tasks where name like 'branch-%')`,
    );
    let [north, south] = await Promise.all([start('north'), start('south')]);
    await Promise.all([north.waitFor('is running'), south.waitFor('is running')]);
    const { text } = await office.mail('branches', 1);
    expect(new Set(text.match(/branch-\d+/g)).size).toBe(300);
    await office.quiet();

    // Tasks go on while the mail server is away, and their notices wait.
    await office.add({ name: 'close', job: office.failing('mended') });
    await mailbox.stop();
    await office.run('close');
    await office.run('close');
    await until(async () => (await office.alarms({ state: 'open' })).some(({ kind }) => kind === 'delivery'));
    expect((await office.alarms({ task: 'close' }))[0].delivery).toBe('failing');
    expect((await belfry.deliveries.list({ unsent: true })).rows.at(-1)).toMatchObject({
      failedStep: 'connect',
    });
    await mailbox.start();
    await office.mail('close', 1);
    await mailbox.nth(ADMIN, 1);
    await office.quiet();

    // South starts during the outage, and has only what is on its disk.
    await south.stop();
    await server.stop('immediate');
    south = await start('south');
    const down = [await mailbox.nth(ADMIN, 2), await mailbox.nth(ADMIN, 3)];
    expect(down.map((mail) => /Doer +(\w+)/.exec(mail.text)[1]).sort()).toEqual(['north', 'south']);
    await server.start();
    await south.waitFor('is running');
    await mailbox.nth(ADMIN, 4);

    await office.add({ name: 'payroll', runOn: 'south', job: { wait: '1h' } });
    await office.started(await office.request('payroll'));
    await south.stop('SIGKILL');
    await office.mail('payroll', 1);
    await mailbox.nth(ADMIN, 5);
    south = await start('south');
    await mailbox.nth(ADMIN, 6);
    office.open('mended');
    await office.run('close');
    await office.quiet();
    await Promise.all([north.stop(), south.stop()]);

    const database = office.db.label;
    expect(mailbox.subjects(ADMIN)).toEqual([
      'Recovered: Mail is working again',
      `Alert: The database ${database} cannot be reached`,
      `Alert: The database ${database} cannot be reached`,
      `Recovered: The database ${database} is back`,
      'Alert: The Doer south is lost',
      'Recovered: The Doer south is back',
    ]);
    for (const name of ['branches', 'audit'])
      expect(office.subjects(name)).toEqual([
        expect.stringMatching(/^Alarm: branch-\d+ was missed, and 299 more$/),
      ]);
    expect(office.subjects('close')).toEqual(['Alarm: close failed', 'Recovered: close is working again']);
    expect(office.subjects('payroll')).toEqual(['Alarm: payroll was lost with its Doer']);
    expect(mailbox.mails).toHaveLength(11);

    const kept = readdirSync(`${homes.south}/alerts`).map((name) =>
      readFileSync(`${homes.south}/alerts/${name}`, 'utf8'),
    );
    expect(kept).toEqual([expect.stringContaining(ADMIN)]);
    expect(kept[0]).not.toContain(PASSWORD);
  });
});
