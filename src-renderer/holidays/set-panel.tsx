import { Pencil, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { DEFAULT_WEEKEND } from '../../src-main/model/holidays/holiday-set.ts';
import { describeRule } from '../../src-main/model/holidays/holiday-words.ts';
import { WEEKDAYS, weekdayName } from '../../src-main/model/time/day.ts';
import type { SetView } from '../../src-main/operations/holidays/holidays.ts';
import { useMay } from '../data/session.ts';
import { attempt } from '../parts/attempt.ts';
import { Button } from '../parts/button.tsx';
import { MultiSegments } from '../parts/choices.tsx';
import { Section } from '../parts/screen.tsx';
import { MAY_CHANGE, saveSet } from './change-set.tsx';
import { PresetDialog } from './preset-dialog.tsx';
import { RuleDialog } from './rule-dialog.tsx';

const WEEKDAY_OPTIONS = WEEKDAYS.map((value) => ({ value, label: weekdayName(value).slice(0, 2) }));

export function SetPanel({ set }: { set: SetView }): ReactNode {
  const { weekend = DEFAULT_WEEKEND, preset, rules = [] } = set.definition;
  // A dialog keeps the set as it was opened, so that saving over someone else's change is refused.
  const [opened, open] = useState<{ set: SetView; rule?: number }>();
  const mayChange = useMay(MAY_CHANGE.needs, MAY_CHANGE.group);
  const close = (): void => open(undefined);
  return (
    <>
      <Section title="Weekend">
        <MultiSegments
          label="Weekend"
          options={WEEKDAY_OPTIONS}
          value={weekend}
          disabled={!mayChange}
          onChange={(days) => attempt(() => saveSet(set, { weekend: days }))}
        />
      </Section>
      <Section
        title="Preset"
        actions={
          <Button size="small" {...MAY_CHANGE} onPress={() => open({ set })}>
            {preset ? 'Change' : 'Choose'}
          </Button>
        }
      >
        {preset ? (
          <p className="strong">{preset}</p>
        ) : (
          <p className="muted">Start from the holidays of a country, region or market.</p>
        )}
      </Section>
      <Section
        title="Rules"
        actions={
          <Button size="small" icon={Plus} {...MAY_CHANGE} onPress={() => open({ set, rule: rules.length })}>
            Add rule
          </Button>
        }
      >
        {rules.length === 0 && <p className="muted">A rule closes a day in every year, by itself.</p>}
        {rules.map((rule, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a rule is known only by its place
          <div key={index} className="row top">
            <div className="grow">
              <p className="truncate" title={rule.name}>
                {rule.name ?? 'Holiday'}
              </p>
              <p className="muted small">{describeRule(rule)}</p>
            </div>
            <Button
              icon={Pencil}
              label={`Edit ${rule.name ?? 'rule'}`}
              variant="quiet"
              size="small"
              {...MAY_CHANGE}
              onPress={() => open({ set, rule: index })}
            />
          </div>
        ))}
      </Section>
      {opened &&
        (opened.rule === undefined ? (
          <PresetDialog set={opened.set} onClose={close} />
        ) : (
          <RuleDialog set={opened.set} index={opened.rule} onClose={close} />
        ))}
    </>
  );
}
