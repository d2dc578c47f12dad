import type { ReactNode } from 'react';
import { listOf } from '../../src-main/model/schedules/schedule.ts';
import { api } from '../data/api.ts';
import { useQuery } from '../data/use-query.ts';
import { Select } from '../parts/choices.tsx';
import { keyed, only, type Path } from './draft.ts';
import { useSlot } from './form.ts';
import { MonthlyForm } from './monthly-form.tsx';
import { WeekdayPicks } from './schedule-fields.tsx';
import { MONDAY_TO_FRIDAY } from './schedule-tabs.ts';
import { SetTicks } from './set-ticks.tsx';
import { asText } from './spellings.ts';

const PATTERNS = [
  { value: 'any', label: 'Any day', keys: {} },
  { value: 'weekly', label: 'Some days of the week', keys: { weekly: { days: MONDAY_TO_FRIDAY } } },
  { value: 'monthly', label: 'Some days of the month', keys: { monthly: { day: 1 } } },
];

/** The business dates for which a follower runs. */
export function OnlyOnField({ path }: { path: Path }): ReactNode {
  const { value, set } = useSlot(path);
  const onlyOn = keyed(value);
  const pattern = ['weekly', 'monthly'].find((key) => key in onlyOn) ?? 'any';

  function choose(chosen: string): void {
    if (chosen === pattern) return;
    const next = { ...PATTERNS.find((each) => each.value === chosen)?.keys, ...only(onlyOn, ['holidays']) };
    set(Object.keys(next).length > 0 ? next : undefined);
  }

  return (
    <>
      <Select
        label="Only on"
        hint="On other business dates it is left out."
        options={PATTERNS}
        value={pattern}
        onChange={choose}
        width={260}
      />
      {pattern === 'weekly' && <WeekdayPicks path={[...path, 'weekly', 'days']} />}
      {pattern === 'monthly' && <MonthlyForm path={[...path, 'monthly']} />}
      <ClosedDays path={[...path, 'holidays']} />
    </>
  );
}

function ClosedDays({ path }: { path: Path }): ReactNode {
  const { value, set, error } = useSlot(path);
  const { data: sets = [] } = useQuery(() => api.holidays.sets(), []);
  const chosen = listOf(value).map(asText);
  const names = [...new Set([...sets.map(({ name }) => name), ...chosen])];

  return (
    <SetTicks
      {...{ names, chosen, error }}
      label="Leave out the weekends and holidays of"
      onChange={(ticked) => set(ticked.length > 0 ? ticked : undefined)}
    />
  );
}
