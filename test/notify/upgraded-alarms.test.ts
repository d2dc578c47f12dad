import { expect, test } from 'vitest';
import { migrate } from '../../src-main/store/database/migrate.ts';
import { installReleasedFormat } from '../store/released-database.ts';
import { createTestDatabase } from '../support/database.ts';
import { describeShared } from '../support/each-database.ts';

describeShared('an upgrade from format 1', () => {
  test("keeps the dates of a missed record's alarm, and has an offset for each zone", async () => {
    const { db } = await createTestDatabase('shared', { migrated: false });
    await installReleasedFormat(db);
    await db.transaction((transaction) =>
      transaction.script(`
        set local search_path = belfry;
        update tasks set timezone = 'Asia/Tokyo' where name = 'belfry-retention';
        update tasks set timezone = 'Moon/Tycho' where name = 'belfry-daily-summary';
        insert into runs (id, task_id, revision_id, group_name, trigger, request_id, nominal_at, planned_at,
          business_date, target, status, ended_at, count, last_business_date)
        values (9000, 9000, 1, '', 'schedule', 0, now(), now(), '2030-01-03', '', 'missed', now(), 3, '2030-01-07');
        insert into alarms (task_id, topic, target, kind, group_name, run_id, business_date, count, raised_at, last_at)
        values (9000, 'not-run', '', 'missed', '', 9000, '2030-01-07', 3, now(), now())`),
    );
    await migrate(db);
    expect(
      await db.query('select first_business_date, date_count from belfry.alarms where run_id = 9000'),
    ).toEqual([{ first_business_date: '2030-01-03', date_count: 3 }]);
    expect(
      await db.query("select belfry.local_time('2030-01-01T20:00Z', 'Asia/Tokyo')::text as time"),
    ).toEqual([{ time: '2030-01-02 05:00:00' }]);
    expect(await db.query('select timezone from belfry.tasks except select name from belfry.zones')).toEqual(
      [],
    );
  });
});
