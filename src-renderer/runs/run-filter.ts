import { LIVE_STATUSES, type RunStatus } from '../../src-main/model/runs/run.ts';
import type { api } from '../data/api.ts';
import { HOUR_MS, type Period } from './hour-chart.tsx';

export interface RunsView {
  show: 'all' | 'active' | 'completed' | 'failed';
  task: string;
  group: string;
  doer: string;
  item: string;
  businessDate: string;
  status: RunStatus | '';
  /** How many hours back, or '' for all time. */
  hours: string;
  /** A bar of the chart, or dates that were typed. */
  period: Period | undefined;
  selected: number[];
}

export const NO_FILTERS = {
  task: '',
  group: '',
  doer: '',
  item: '',
  businessDate: '',
  status: '',
  hours: '',
  period: undefined,
} as const;

export const STATUSES_SHOWN: Record<RunsView['show'], RunStatus[] | undefined> = {
  all: undefined,
  active: [...LIVE_STATUSES],
  completed: ['done'],
  failed: ['error', 'killed', 'lost', 'missed', 'expired'],
};

export const isoText = (ms: number): string => new Date(ms).toISOString();

export function scopeOf({ task, group, doer }: RunsView): { task?: string; group?: string; doer?: string } {
  return { task: task || undefined, group: group || undefined, doer: doer || undefined };
}

export function filterOf(view: RunsView, now: number): NonNullable<Parameters<typeof api.runs.list>[0]> {
  const { period, hours } = view;
  const since = period?.since ?? (hours ? now - Number(hours) * HOUR_MS : undefined);
  return {
    ...scopeOf(view),
    item: view.item.trim() || undefined,
    businessDate: view.businessDate || undefined,
    status: view.status || STATUSES_SHOWN[view.show],
    since: since === undefined ? undefined : isoText(since),
    until: period && isoText(period.until),
  };
}

export function isFiltered(view: RunsView): boolean {
  return Object.keys(NO_FILTERS).some((key) => view[key as keyof typeof NO_FILTERS]);
}
