import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createFirm } from '../support/firm.ts';
import { until } from '../support/until.ts';
import { createMachine, type Machine } from './machine.ts';

/** A database with real Doer processes. The lease is long unless a test is about leases, so that a busy machine loses nobody. */
export async function createSetting({ lease = '10m', heartbeat = '200ms', server = undefined } = {}) {
  const firm = await createFirm('shared', { server });
  await firm.belfry.settings.save({ lease, heartbeat });
  const machines: Machine[] = [];
  onTestFinished(() => Promise.all(machines.map((machine) => machine.kill())).then(() => {}));
  const doerNamed = async (name) => (await firm.belfry.doers.list()).findLast((doer) => doer.name === name);
  return {
    ...firm,
    doerNamed,
    async machine(label, { url = firm.url, clock = '', slots = 64, wait = true } = {}) {
      const machine = await createMachine(label, url, { clock });
      machines.push(machine);
      return machine.start({ slots, wait });
    },
    /** Sets secrets, and gives the machine the key to them. */
    async withKeyOn(machine, secrets) {
      await firm.belfry.keys.generate();
      for (const [name, value] of Object.entries(secrets)) await firm.belfry.secrets.set({ name, value });
      cpSync(join(firm.home, 'keys'), join(machine.home, 'keys'), { recursive: true });
    },
    doerIs: (name, status) => until(async () => (await doerNamed(name))?.status === status),
    runIs: (id, status) => firm.runWhen(id, (run) => run.status === status),
    /** A job that notes its start in the file `starts`, waits for its gate, and then prints a line. */
    witnessed: (gate) => ({
      command: `echo $BELFRY_RUN_ID >> starts; ${firm.gated(gate).command}; echo passed ${gate}`,
      cwd: firm.folder,
    }),
    startedJobs: (count) => until(() => firm.lines('starts').length >= count),
  };
}
