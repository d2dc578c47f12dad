import { type ReactNode, useState } from 'react';
import {
  type Day,
  dayOf,
  formatDay,
  monthName,
  partsOf,
  WEEKDAY_NAMES,
  weekdayIndex,
} from '../../src-main/model/time/day.ts';
import { zoneNamed } from '../../src-main/model/time/zone.ts';
import { useZone } from '../data/desktop-state.ts';
import { useNow } from '../data/pulse.ts';
import { useDebounced } from '../data/use-debounced.ts';
import { useViewState } from '../data/view-state.ts';
import { navigate, type Routes } from '../navigation/navigation.ts';
import { Button } from '../parts/button.tsx';
import { Segments } from '../parts/choices.tsx';
import { Checkbox, SearchField } from '../parts/fields.tsx';
import { Screen, Toolbar } from '../parts/screen.tsx';
import { Stepper } from '../parts/stepper.tsx';
import { DayView } from './day-view.tsx';
import { MonthView } from './month-view.tsx';
import './forecast.css';

const SPANS = [
  { value: 'month', label: 'Month' },
  { value: 'day', label: 'Day' },
] as const;

export function ForecastScreen({ task }: Routes['forecast']): ReactNode {
  const timezone = useZone();
  const today = zoneNamed(timezone).dayAt(useNow(60_000));
  const [view, setView] = useViewState('forecast', {
    span: 'month' as 'month' | 'day',
    search: '',
    changedOnly: false,
  });
  const [chosen, choose] = useState<Day>();
  const day = chosen ?? today;
  const { year, month } = partsOf(day);
  const search = useDebounced(view.search);
  const selection = task ? { task, timezone } : { search, timezone };
  const isMonth = view.span === 'month';

  return (
    <Screen title="Forecast" detail={task}>
      <Toolbar>
        <Segments label="View" options={SPANS} value={view.span} onChange={(span) => setView({ span })} />
        <Stepper
          unit={view.span}
          width={isMonth ? 120 : 170}
          onStep={(by) => choose(isMonth ? dayOf(year, month + by, 1) : day + by)}
        >
          {isMonth ? `${monthName(month)} ${year}` : `${WEEKDAY_NAMES[weekdayIndex(day)]} ${formatDay(day)}`}
        </Stepper>
        <Button onPress={() => choose(undefined)}>Today</Button>
        <span className="grow" />
        {!isMonth && (
          <Checkbox
            label="Only moved or skipped"
            value={view.changedOnly}
            onChange={(changedOnly) => setView({ changedOnly })}
          />
        )}
        {task ? (
          <Button onPress={() => navigate({ screen: 'forecast' })}>Show all tasks</Button>
        ) : (
          <SearchField
            label="Search tasks"
            width={156}
            value={view.search}
            onChange={(text) => setView({ search: text })}
          />
        )}
      </Toolbar>
      {isMonth ? (
        <MonthView
          {...{ year, month, today, selection }}
          onOpen={(opened) => {
            choose(opened);
            setView({ span: 'day' });
          }}
        />
      ) : (
        <DayView
          date={formatDay(day)}
          isPast={day < today}
          changedOnly={view.changedOnly}
          selection={selection}
        />
      )}
    </Screen>
  );
}
