import { expect, test } from 'vitest';
import { Lane } from '../../src-main/doer/lane.ts';
import { until } from '../support/until.ts';

test('what is asked during the retry of a failed step is not dropped', async () => {
  const steps = [];
  const lane = new Lane(
    async () => {
      steps.push(['failed', 'retried', 'asked'][steps.length]);
      if (steps.length === 1) throw new Error('away');
      if (steps.length === 2) lane.askWithin(1);
    },
    () => {},
  );
  lane.ask();
  await until(() => steps.length === 3, { timeoutMs: 20_000 });
  await lane.close();
  expect(steps).toEqual(['failed', 'retried', 'asked']);
});
