import { BelfryError } from '../../src-main/model/errors.ts';
import type { Target } from '../../src-preload/bridge.ts';
import { desktop } from '../data/api.ts';
import { useDesktop } from '../data/desktop-state.ts';
import { confirm } from '../parts/confirm.tsx';

/** Throws `error`, unless it says that the database is not set up and the person agrees to set it up. */
async function agreeToSetUp(error: unknown): Promise<true> {
  const isNew = error instanceof BelfryError && error.problems[0]?.path[0] === 'setUp';
  const body = 'Belfry adds a schema named belfry, and touches nothing else. This login becomes its Admin.';
  if (isNew && (await confirm({ title: 'Set up this database for Belfry?', body, action: 'Set up' })))
    return true;
  throw error;
}

/** Switches to a database. One that has never held Belfry is set up, if the person agrees. */
export async function openDatabase(request: Parameters<typeof desktop.connect>[0]): Promise<void> {
  await desktop
    .connect(request)
    .catch(async (error: unknown) => desktop.connect({ ...request, setUp: await agreeToSetUp(error) }));
}

/** Logs in to a database, and changes nothing. Gives whether the person wants it set up when it is opened. */
export function tryDatabase(target: Target): Promise<boolean> {
  return desktop.testConnection(target).then(() => false, agreeToSetUp);
}

/** Asks first if this console is a Doer, which a switch stops. */
export async function maySwitchTo(name: string): Promise<boolean> {
  const { connection, doer, demo } = useDesktop.getState();
  if (doer.status !== 'running' || demo) return true;
  const body = `This console is a Doer for ${connection.label}. It will start no more jobs there.`;
  return confirm({ title: `Switch to ${name}?`, body, action: 'Switch' });
}
