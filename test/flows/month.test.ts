import { expect, test } from 'vitest';
import { describeEachDatabase } from '../support/each-database.ts';
import { END_OF_DAY } from './end-of-day.ts';
import { createNight } from './night.ts';

const day = (number) => `2030-01-${String(number).padStart(2, '0')}`;
/** 07:00 in New York, an hour past the night's deadline. */
const morningAfter = (number) => Date.parse(`${day(number)}T12:00:00Z`) + 86_400_000;
const USUAL = 'prices load load fx check sign-off pay tidy';

describeEachDatabase('the end-of-day flow', (kind) => {
  test('does the right thing each night of a month', async () => {
    const night = await createNight('2030-01-01T12:00:00Z', kind);
    const { runs, flows } = night.belfry;
    await night.apply(END_OF_DAY);
    const ranFor = (number) =>
      night.starts
        .filter(({ date }) => date === day(number))
        .map(({ task }) => task.slice('eod/'.length))
        .join(' ');
    const runOf = async (step, number) =>
      (await night.lastRun(`eod/${step}`, { businessDate: day(number) })).id;
    const statusOf = async (number) => (await flows.get({ name: 'eod', date: day(number) })).status;
    let isBondsFileBad = true;
    night.play = ({ task, date, target }) => {
      if (task === 'eod/load' && date === day(3) && target === 'bonds' && isBondsFileBad) return 'error';
      return task === 'eod/check' && date === day(8) ? 4 : 'done';
    };

    // The 3rd fails. The 4th gets as far as paying, which must wait for the 3rd's.
    await night.until(morningAfter(2));
    expect(await night.alarms()).toEqual([]);
    await night.until(morningAfter(3));
    expect(await night.alarms()).toEqual([`eod/load error ${day(3)}`, `eod deadline ${day(3)}`]);
    await night.until(`${day(5)}T01:00:00Z`);
    expect([await statusOf(3), await statusOf(4)]).toEqual(['failed', 'waiting']);
    expect(await night.statuses('eod', day(3))).toMatchObject({
      load: 'failed',
      check: 'blocked',
      pay: 'blocked',
      tidy: 'done',
    });
    const failed = await runOf('load', 3);
    expect(await night.why('eod/pay')).toMatch(
      new RegExp(`${day(4)} is blocked.*"eod/load" for ${day(3)}.*belfry rerun ${failed}`),
    );
    isBondsFileBad = false;
    await night.act(runs.rerun({ id: failed, beneath: 'only' }));
    expect(await night.alarms()).toEqual([]);

    // The 9th is run again from the middle, and pays only once.
    await night.until(morningAfter(9));
    const check = await runOf('check', 9);
    const { beneath } = await runs.previewRerun({ id: check });
    expect(beneath.map(({ task, fate }) => `${task} ${fate}`)).toEqual([
      'eod/repair judge',
      'eod/sign-off repeat',
      'eod/pay once',
      'eod/tidy not-reached',
    ]);
    await night.act(runs.rerun({ id: check, yes: true, beneath: 'downstream' }));
    await expect(runs.request({ task: 'eod/pay', date: day(9) })).rejects.toThrow('runs once for each date');

    // The 23rd's payment is held in advance, and released in the night.
    await flows.hold({ task: 'eod/pay', date: day(23), reason: 'Audit' });
    expect(await flows.get({ name: 'eod', date: day(23) })).toMatchObject({ status: 'planned' });
    expect(await night.statuses('eod', day(15))).toMatchObject({ fx: 'skipped', check: 'waiting' });
    for (let number = 10; number < 23; number++) {
      await night.until(morningAfter(number));
      expect(await night.alarms()).toEqual([]);
    }
    await night.until(`${day(24)}T03:00:00Z`);
    expect([await statusOf(23), ranFor(23)]).toEqual(['waiting', 'prices load load fx check sign-off']);
    await night.act(flows.release({ task: 'eod/pay' }));
    await night.until(morningAfter(31));

    const unusual = {
      3: 'prices load load fx tidy load check sign-off pay',
      4: 'prices load load fx check sign-off tidy pay',
      8: 'prices load load fx check repair sign-off pay tidy',
      9: `${USUAL} check sign-off`,
      15: 'prices load load check sign-off pay tidy',
    };
    const all = Array.from({ length: 31 }, (_, index) => index + 1);
    const open = all.filter((number) => ![5, 6, 12, 13, 19, 20, 21, 26, 27].includes(number));
    expect(all.map(ranFor)).toEqual(
      all.map((number) => unusual[number] ?? (open.includes(number) ? USUAL : '')),
    );
    expect(night.datesOf('eod/pay')).toEqual(open.map(day));
    expect(await Promise.all(open.map(statusOf))).toEqual(open.map(() => 'done'));
    const fxTimes = night.starts
      .filter(({ task }) => task === 'eod/fx')
      .map(({ startedAt }) => new Date(startedAt).toISOString().slice(11, 16));
    expect(new Set(fxTimes)).toEqual(new Set(['23:30']));
    expect([await night.alarms(), night.problems]).toEqual([[], []]);
  });
});
