import { LIVE_STATUSES, type RunStatus } from '../../src-main/model/runs/run.ts';
import type { api } from '../data/api.ts';
import { HOUR_MS, type Period } from './hour-chart.tsx';

export interface RunsView {
  show: 'all' | 'active' | 'completed' | 'failed';
  task: string;
  inGroup: string | null;
  doer: string;
  item: string;
  businessDate: string;
  status: RunStatus | '';
  /** How many hours back, or '' for all time. */
  hours: string;
  /** Times that were typed. */
  period: Period | undefined;
  /** The bar that was clicked. It narrows the list, and the chart dims the others. */
  bar: Period | undefined;
  selected: number[];
}

export const NO_FILTERS = {
  task: '',
  inGroup: null,
  doer: '',
  item: '',
  businessDate: '',
  status: '',
  hours: '',
  period: undefined,
  bar: undefined,
} as const;

export const STATUSES_SHOWN: Record<RunsView['show'], RunStatus[] | undefined> = {
  all: undefined,
  active: [...LIVE_STATUSES],
  completed: ['done'],
  failed: ['error', 'killed', 'lost', 'missed', 'expired'],
};

export const isoText = (ms: number): string => new Date(ms).toISOString();

/** The one filter of the list, its file and the chart. */
export function filterOf(view: RunsView, now: number): NonNullable<Parameters<typeof api.runExport.csv>[0]> {
  const period = view.bar ?? view.period;
  const since = period?.since ?? (view.hours ? now - Number(view.hours) * HOUR_MS : undefined);
  return {
    task: view.task.trim() || undefined,
    group: view.inGroup ?? undefined,
    doer: view.doer || undefined,
    item: view.item.trim() || undefined,
    businessDate: view.businessDate || undefined,
    status: view.status || STATUSES_SHOWN[view.show],
    since: since === undefined ? undefined : isoText(since),
    until: period && isoText(period.until),
  };
}

export function isFiltered(view: RunsView): boolean {
  return Object.entries(NO_FILTERS).some(([key, unset]) => view[key as keyof typeof NO_FILTERS] !== unset);
}
