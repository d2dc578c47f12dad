import { BellOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Run } from '../../src-main/model/runs/run.ts';
import { api } from '../data/api.ts';
import { useQuery } from '../data/use-query.ts';
import { Badge } from '../parts/badges.tsx';
import { Button } from '../parts/button.tsx';

/** Acknowledge, while the run has an open alarm, and afterwards who did. */
export function RunAlarms({ run }: { run: Run }): ReactNode {
  const alarms = useQuery(() => api.alarms.list({ run: run.id }), [run.id]).data?.rows ?? [];
  if (alarms.some(({ state }) => state === 'open')) {
    return (
      <Button
        icon={BellOff}
        needs="run"
        group={run.group}
        onPress={() => api.alarms.acknowledge({ run: run.id })}
      >
        Acknowledge
      </Button>
    );
  }
  const by = alarms.find(({ acknowledgedBy }) => acknowledgedBy)?.acknowledgedBy;
  return by && <Badge>Acknowledged by {by}</Badge>;
}
