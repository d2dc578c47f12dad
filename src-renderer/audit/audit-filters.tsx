import { CalendarRange, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatInstant } from '../../src-main/model/time/time.ts';
import { api } from '../data/api.ts';
import { useZone } from '../data/desktop-state.ts';
import { useQuery } from '../data/use-query.ts';
import { Button } from '../parts/button.tsx';
import { Select } from '../parts/choices.tsx';
import { SearchField } from '../parts/fields.tsx';
import { GroupFilter } from '../parts/group-filter.tsx';
import { Toolbar } from '../parts/screen.tsx';
import type { Period } from '../runs/hour-chart.tsx';
import { isoText } from '../runs/run-filter.ts';
import { anyOr, PeriodDialog } from '../runs/run-filters.tsx';

export interface AuditView {
  subject: string;
  login: string;
  action: string;
  inGroup: string | null;
  period: Period | undefined;
}

export const NO_FILTERS: AuditView = { subject: '', login: '', action: '', inGroup: null, period: undefined };

export function filterOf({
  subject,
  login,
  action,
  inGroup,
  period,
}: AuditView): Partial<Record<'subject' | 'login' | 'action' | 'group' | 'since' | 'until', string>> {
  return {
    subject: subject.trim() || undefined,
    login: login.trim() || undefined,
    action: action || undefined,
    group: inGroup ?? undefined,
    since: period && isoText(period.since),
    until: period && isoText(period.until),
  };
}

export function AuditFilters({
  view,
  setView,
}: {
  view: AuditView;
  setView(change: Partial<AuditView>): void;
}): ReactNode {
  const zone = useZone();
  const [typingPeriod, setTypingPeriod] = useState(false);
  const actions = useQuery(() => api.audit.actions(), []).data;
  const { period } = view;
  return (
    <Toolbar>
      <SearchField
        label="Subject"
        width={180}
        value={view.subject}
        onChange={(subject) => setView({ subject })}
      />
      <SearchField label="Login" width={132} value={view.login} onChange={(login) => setView({ login })} />
      <Select
        label="Action"
        hideLabel
        width={148}
        options={anyOr('Any action', view.action, actions)}
        value={view.action}
        onChange={(action) => setView({ action })}
      />
      <GroupFilter width={124} group={view.inGroup} onChange={(inGroup) => setView({ inGroup })} />
      <Button icon={CalendarRange} onPress={() => setTypingPeriod(true)}>
        {period ? (
          <span className="numeric">
            {formatInstant(period.since, zone)} to {formatInstant(period.until, zone)}
          </span>
        ) : (
          'Any time'
        )}
      </Button>
      {Object.values(filterOf(view)).some((value) => value !== undefined) && (
        <Button variant="quiet" icon={X} label="Clear filters" onPress={() => setView(NO_FILTERS)} />
      )}
      {typingPeriod && (
        <PeriodDialog
          title="Done between"
          period={period}
          onChoose={(typed) => setView({ period: typed })}
          onClose={() => setTypingPeriod(false)}
        />
      )}
    </Toolbar>
  );
}
