import type { ReactNode } from 'react';
import { describeSecondGroup, meantGroup } from '../../src-main/model/tasks/group-spelling.ts';
import { api } from '../data/api.ts';
import { groupsWith } from '../data/session.ts';
import { useDebounced } from '../data/use-debounced.ts';
import { useQuery } from '../data/use-query.ts';
import { ComboField } from '../parts/choices.tsx';
import type { FieldProps } from '../parts/fields.tsx';
import { useForm } from './form.ts';

const ONCE = { live: false };

/** Another task's name, with suggestions from the database. */
export function TaskInput(props: FieldProps<string> & { group?: string }): ReactNode {
  const { draft } = useForm();
  const wanted = { search: useDebounced(props.value).slice(0, 200), group: props.group };
  const { data } = useQuery(() => api.tasks.list({ ...wanted, sort: 'name', limit: 30 }), [wanted], ONCE);
  const names = data?.rows.map(({ name }) => name).filter((name) => name !== draft.name);
  return <ComboField {...props} options={names ?? []} placeholder="Name of a task" />;
}

export function GroupInput(props: FieldProps<string>): ReactNode {
  const { data = [] } = useQuery(() => api.tasks.groups(), [], ONCE);
  const names = data.filter(({ name, system }) => name && !system).map(({ name }) => name);
  const typed = props.value.trim();
  const meant = meantGroup(typed, names);
  const hint = meant === undefined ? props.hint : describeSecondGroup(typed, meant);
  return <ComboField {...props} hint={hint} options={groupsWith('edit')?.filter(Boolean) ?? names} />;
}

export function DoerInput(props: FieldProps<string>): ReactNode {
  const { data = [] } = useQuery(() => api.doers.list(), [], ONCE);
  return <ComboField {...props} options={[...new Set(data.flatMap(({ tags }) => tags))].sort()} />;
}
