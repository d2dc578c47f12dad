import { expect, test } from 'vitest';
import { ClockWitness } from '../../src-main/doer/clock-witness.ts';

const HOUR = 3_600_000;

/** The step that a Doer finds when, between two readings, each clock has moved by so much. */
async function stepAfter({
  database,
  elapsed = 2000,
  date = elapsed,
  answerMs = 1,
  recorded = 0,
  sharesDate = false,
}) {
  const machine = { elapsed: 0, date: 0 };
  const witness = new ClockWitness({ elapsed: () => machine.elapsed, date: () => machine.date });
  const sight = (serverNow, steps, tripMs) =>
    witness.sight(async () => {
      machine.elapsed += tripMs;
      return { now: serverNow, serverNow, steps };
    });
  witness.accept(await sight(0, 0, 0));
  Object.assign(machine, { elapsed, date });
  return witness.findStep(await sight(database, recorded, answerMs), { sharesDate })?.sizeMs;
}

test('a step is what the database moved beyond the time that passed, either way', async () => {
  expect(await stepAfter({ database: 2001 + HOUR })).toBe(HOUR);
  expect(await stepAfter({ database: 2000 - HOUR })).toBe(-HOUR);
  expect(await stepAfter({ database: 6000 })).toBeUndefined();
});

test("with the database on the same machine, the Doer's date steps too, and proves nothing", async () => {
  expect(await stepAfter({ database: 2001 + HOUR, date: 2001 + HOUR, sharesDate: true })).toBe(HOUR);
});

test.each([
  ['a laptop that slept', { database: 8 * HOUR, elapsed: 8 * HOUR - 1000, sharesDate: true }],
  ['a paused machine whose date has caught up', { database: HOUR, date: HOUR }],
  ['a call that was long on its way there', { database: 62_000, answerMs: 60_001 }],
  ['an answer that was long on its way back', { database: 2000, answerMs: 60_001 }],
  ["a step of the Doer's own date", { database: 2000, date: HOUR }],
  ['a week of drift', { database: 168 * HOUR + 60_000, elapsed: 168 * HOUR }],
  ['a step that another Doer has reported', { database: 2000 + HOUR, recorded: 1 }],
  ['a step from before this Doer started, reported since', { database: 2000, recorded: 1 }],
])('%s is no step', async (_, clocks) => {
  expect(await stepAfter(clocks)).toBeUndefined();
});
