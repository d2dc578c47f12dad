import type { ReactNode } from 'react';
import { listOf } from '../../src-main/model/schedules/schedule.ts';
import { localZone } from '../../src-main/model/time/time.ts';
import { api } from '../data/api.ts';
import { useQuery } from '../data/use-query.ts';
import { keyed } from './draft.ts';
import { field, fold, row } from './field-spec.ts';
import { useSlot } from './form.ts';
import { SetTicks } from './set-ticks.tsx';
import { SpecField } from './spec-field.tsx';
import { SpecForm } from './spec-form.tsx';
import { asText } from './spellings.ts';

const POLICIES = [
  { value: 'run', label: 'Run as usual' },
  { value: 'skip', label: 'Skip the run' },
  { value: 'previous', label: 'Run the business day before' },
  { value: 'next', label: 'Run the business day after' },
];

const PERIOD = [
  fold(
    'Start and end',
    row(
      field('word', 'start', 'Start', { placeholder: 'Now', hint: 'YYYY-MM-DD, and a time if it matters.' }),
      field('word', 'end', 'End', { placeholder: 'Never' }),
    ),
  ),
  fold(
    'Business date',
    field('time', 'dayStarts', 'Business day starts at', {
      placeholder: '00:00',
      width: 260,
      hint: 'A run planned before this time belongs to the date before.',
    }),
  ),
];

/** What every kind of schedule has: holidays, a zone and a period. */
export function ScheduleCommon(): ReactNode {
  const { every, monthly, onHoliday } = keyed(useSlot(['schedule']).value);
  const isBusinessDay = keyed(monthly).businessDay !== undefined;
  // An interval cannot be moved to another day.
  const options = POLICIES.filter(
    ({ value }, index) => every === undefined || index < 2 || value === onHoliday,
  );
  return (
    <>
      <div className="row top field-row wrap">
        {!isBusinessDay && (
          <SpecField
            spec={field('choice', 'onHoliday', 'On weekends and holidays', {
              options,
              usual: 'run',
              width: 260,
            })}
            within={['schedule']}
          />
        )}
        <SpecField
          spec={field('zone', 'timezone', 'Time zone', {
            placeholder: localZone(),
            width: isBusinessDay ? 260 : 200,
          })}
          within={['schedule']}
        />
      </div>
      <HolidaySets matter={isBusinessDay || (onHoliday ?? 'run') !== 'run'} />
      <SpecForm specs={PERIOD} within={['schedule']} />
    </>
  );
}

/** With only the default set there is nothing to choose, and nothing is shown. */
function HolidaySets({ matter }: { matter: boolean }): ReactNode {
  const { value, set, error } = useSlot(['schedule', 'holidays']);
  const { data: sets = [] } = useQuery(() => api.holidays.sets(), []);
  const chosen = listOf(value ?? '').map(asText);
  const names = [...new Set([...sets.map(({ name }) => name), ...chosen])];
  if (!matter && value === undefined) return null;
  if (names.length < 2) {
    const { rules = [], days = [], preset } = sets[0]?.definition ?? {};
    const isEmpty = sets.length > 0 && !preset && rules.length + days.length === 0;
    return (
      isEmpty && (
        <p className="field-hint">
          No holidays are entered yet, so only weekends are closed. Add them on the Holidays screen, and this
          task will follow them.
        </p>
      )
    );
  }

  return (
    <SetTicks
      {...{ names, chosen, error }}
      label="Holiday sets"
      hint="A business day is one that is open in every ticked set."
      onChange={(ticked) => set(ticked.some(Boolean) ? ticked : undefined)}
    />
  );
}
