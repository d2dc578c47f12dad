import { openSession } from '../library/connect.ts';
import { createScratchHome, removeScratchHome } from '../store/scratch-home.ts';
import { warn } from './print.ts';

/** Does `work` with `BELFRY_HOME` set to a scratch home that holds the examples. */
export async function withDemoHome(work: () => Promise<void>): Promise<void> {
  const home = createScratchHome();
  const session = await openSession({ home, database: 'embedded' });
  try {
    await session.invoke('examples.load');
    warn(`To look at the examples from another terminal: BELFRY_HOME=${home} belfry list`);
    process.env.BELFRY_HOME = home;
    await work();
  } finally {
    await session.close();
    await removeScratchHome(home);
  }
}
