import { BelfryError } from '../../src-main/model/errors.ts';
import { desktop } from '../data/api.ts';
import { confirm } from '../parts/confirm.tsx';

/** Switches to a database. One that has never held Belfry is set up, if the person agrees. */
export async function openDatabase(request: Parameters<typeof desktop.connect>[0]): Promise<void> {
  try {
    await desktop.connect(request);
  } catch (error) {
    const isNew = error instanceof BelfryError && error.problems[0]?.path[0] === 'setUp';
    const body = 'Belfry adds a schema named belfry, and touches nothing else. This login becomes its Admin.';
    if (!isNew || !(await confirm({ title: 'Set up this database for Belfry?', body, action: 'Set up' })))
      throw error;
    await desktop.connect({ ...request, setUp: true });
  }
}
