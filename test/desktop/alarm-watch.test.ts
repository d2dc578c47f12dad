import { expect, test } from 'vitest';
import { watchAlarms } from '../../src-main/desktop/alarm-watch.ts';

function alarmList() {
  const raised = [];
  const asked = [];
  const list = async (filter) => {
    asked.push(filter);
    return { rows: raised.filter(({ id }) => id > (filter.newerThan ?? 0)).slice(0, filter.limit) };
  };
  const raise = (title, state = 'open') =>
    raised.unshift({ id: raised.length + 1, title, state, message: 'why', runId: 7 });
  return { raise, asked, newNotices: watchAlarms(list) };
}

test('each new open alarm is told once, and an unchanged pulse asks nothing', async () => {
  const { raise, asked, newNotices } = alarmList();
  raise('from before');
  expect(await newNotices(1)).toEqual([]);
  raise('payroll failed');
  raise('already over', 'resolved');
  expect(await newNotices(2)).toEqual([{ title: 'payroll failed', body: 'why', command: 'run:7' }]);
  expect(await newNotices(2)).toEqual([]);
  expect(asked).toHaveLength(2);
  expect(await newNotices(3)).toEqual([]);
});

test('a storm of alarms is one notice', async () => {
  const { raise, newNotices } = alarmList();
  await newNotices(1);
  for (let count = 0; count < 40; count++) raise(`task ${count} failed`);
  expect(await newNotices(2)).toEqual([
    { title: '40 new alarms', body: 'task 39 failed', command: 'alarms' },
  ]);
});
