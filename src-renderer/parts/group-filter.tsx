import type { ReactNode } from 'react';
import { api } from '../data/api.ts';
import { useQuery } from '../data/use-query.ts';
import { Select } from './choices.tsx';
import { groupTitle } from './group-title.ts';

interface Props {
  /** Null for every group; '' is the tasks that have none. */
  group: string | null;
  onChange(group: string | null): void;
  width: number;
}

/** No group's name holds a line break. */
const ANY_GROUP = '\n';

/** The chosen group stays on offer, even when no task is in it any more. */
export function GroupFilter({ group, onChange, width }: Props): ReactNode {
  const { data: groups = [] } = useQuery(() => api.tasks.groups(), []);
  const names = new Set([...groups.map(({ name }) => name), ...(group === null ? [] : [group])]);
  return (
    <Select
      label="Group"
      hideLabel
      width={width}
      options={[
        { value: ANY_GROUP, label: 'Any group' },
        ...[...names].map((name) => ({ value: name, label: groupTitle(name) })),
      ]}
      value={group ?? ANY_GROUP}
      onChange={(name) => onChange(name === ANY_GROUP ? null : name)}
    />
  );
}
