import type { Run } from '../../src-main/model/runs/run.ts';
import { api } from '../data/api.ts';
import { useQuery } from '../data/use-query.ts';

/** For showing only. Whether the work has been made up for is for `runs.rerun` to say. */
export function useLatestRerun({ id }: Run): Run | undefined {
  return useQuery(() => api.runs.list({ rerunOf: id, system: true, limit: 1 }), [id]).data?.rows[0];
}
