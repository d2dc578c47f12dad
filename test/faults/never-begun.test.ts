import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { advanceClock } from '../support/clock.ts';
import { isLinux } from '../support/conditions.ts';
import { describeShared } from '../support/each-database.ts';
import { until } from '../support/until.ts';
import { createSetting } from './setting.ts';

const CLAIM = { call: 'doer_sync', when: 'after', answer: /"claimed" ?: ?\[\{.*"isSystem" ?: ?false/ };
const BATCH_CLAIM = { call: 'doer_claim_batches', when: 'after', answer: /"first" ?: ?0, ?"end" ?: ?1/ };

/** The database gives the Doer `a` what `ask` brings about. The Doer never hears so, and stays cut off. */
async function claimUnheard(a, ask, claim = CLAIM) {
  const cut = a.proxy.cut(claim).then(() => a.proxy.refuse());
  const asked = await ask();
  await cut;
  return asked;
}

/** With a Doer in the test's process that runs nothing of `a`'s, and judges its lease. */
async function createCase(names = ['post'], task = {}) {
  const firm = await createSetting({ lease: '2s' });
  const [a] = await Promise.all([firm.machine('a'), firm.doer({ name: 'judge' })]);
  for (const name of names) await firm.add({ name, runOn: 'a', job: firm.witnessed('.'), ...task });
  const restart = async (whileDead = () => {}) => {
    await a.kill();
    await whileDead();
    a.proxy.mend();
    await a.start();
  };
  return { firm, a, restart };
}

describeShared('a run that was claimed and never begun', () => {
  test('runs once when its Doer is back from a partition in which it was called lost', async () => {
    const { firm, a } = await createCase();
    const id = await claimUnheard(a, () => firm.request('post'));
    await firm.runIs(id, 'lost');
    a.proxy.mend();
    expect((await firm.runIs(id, 'done')).message).toContain('a-1 claimed it and never began it');
    expect(firm.lines('starts')).toEqual([String(id)]);
    await until(
      async () =>
        !(await firm.belfry.alarms.list({})).rows.some((alarm) => alarm.runId === id && !alarm.resolvedAt),
    );
  });

  describe.runIf(isLinux())('by a Doer that was killed', () => {
    test('runs at the restart, without waiting for the lease', async () => {
      const firm = await createSetting();
      const a = await firm.machine('a');
      const task = { name: 'post', schedule: { every: '1s' }, job: firm.witnessed('.') };
      await claimUnheard(a, () => firm.add(task), BATCH_CLAIM);
      await a.kill();
      const before = firm.lines('starts');
      a.proxy.mend();
      await a.start();
      const isHandedBack = (run) => run.status === 'done' && run.message?.includes('never began');
      const run = (await firm.runsWhen('post', (all) => all.some(isHandedBack))).find(isHandedBack);
      expect(run.doer).toBe('a-2');
      expect(before).not.toContain(String(run.id));
      expect(firm.lines('starts').filter((id) => id === String(run.id))).toHaveLength(1);
    });

    test('goes on with its flow, though it had been called lost', async () => {
      const { firm, a, restart } = await createCase(['post'], { oncePerDate: true, lock: 'ledger' });
      await firm.add({ name: 'report', after: ['post'], job: { wait: '0s' } });
      await firm.add({ name: 'rescue', after: [{ task: 'post', on: 'failed' }], job: firm.witnessed('.') });
      const id = await claimUnheard(a, () => firm.request('post'));
      await firm.runIs(id, 'lost');
      await restart();
      await firm.runsWhen('report', ([run]) => run?.status === 'done');
      expect(await firm.runs('post')).toMatchObject([{ id, status: 'done' }]);
      expect(firm.lines('starts')).toEqual([String(id)]);
    });

    test('does not run if a person has dealt with it, or its task, meanwhile', async () => {
      const deeds = {
        rerun: [({ runs }, id) => runs.rerun({ id, yes: true }), { status: 'skipped', cause: 'replaced' }],
        requested: [
          ({ runs }) => runs.request({ task: 'requested' }),
          { status: 'skipped', cause: 'replaced' },
        ],
        done: [
          ({ runs }, id) => runs.markDone({ id, reason: 'By hand' }),
          { status: 'done', cause: 'marked' },
        ],
        lost: [({ runs }, id) => runs.markLost({ id }), { status: 'lost', cause: 'person' }],
        deleted: [
          ({ tasks }) => tasks.delete({ names: ['deleted'] }),
          { status: 'skipped', cause: 'deleted' },
        ],
      };
      const names = Object.keys(deeds);
      const { firm, a, restart } = await createCase(names);
      const ids = await claimUnheard(a, () =>
        firm.db.transaction(async (transaction) => {
          await transaction.query('select belfry.request_run(name) from unnest($1::text[]) name', [names]);
          return (
            await transaction.query(`select id from belfry.live_runs where group_name = '' order by id`)
          ).map(({ id }) => id);
        }),
      );
      for (const [index, name] of names.entries()) {
        await firm.runIs(ids[index], 'lost');
        await deeds[name][0](firm.belfry, ids[index]);
      }
      await restart();
      await until(() => a.disk.journals().length === 1 && firm.lines('starts').length >= 2);
      for (const [index, name] of names.entries())
        expect(await firm.ended(ids[index]), name).toMatchObject(deeds[name][1]);
      expect(firm.lines('starts').filter((id) => ids.includes(Number(id)))).toEqual([]);
    });

    test('is missed if the proof comes after missedAfter', async () => {
      const { firm, a, restart } = await createCase();
      const id = await claimUnheard(a, () => firm.request('post'));
      await firm.runIs(id, 'lost');
      await restart(() => advanceClock(firm.db, 120_000));
      expect((await firm.runIs(id, 'missed')).message).toContain('never began it');
      expect(firm.lines('starts')).toEqual([]);
    });

    const rewrite = (journal, change) => {
      const part = join(journal, '1.journal');
      writeFileSync(part, change(readFileSync(part, 'utf8')));
    };
    test.for([
      [
        'a copy',
        (journal) => {
          renameSync(journal, `${journal}.old`);
          cpSync(`${journal}.old`, journal, { recursive: true, preserveTimestamps: true });
          rmSync(`${journal}.old`, { recursive: true });
        },
        'silence',
      ],
      [
        'from an earlier boot',
        (journal) => rewrite(journal, (text) => text.replace(/"boot":"/, '$&0')),
        'doer-died',
      ],
      ['without its lock', (journal) => rmSync(join(journal, 'lock')), 'silence'],
      ['damaged', (journal) => rewrite(journal, (text) => `${text}{"beg\n`), 'silence'],
    ])('stays lost if the journal is %s', async ([, spoil, cause]) => {
      const { firm, a, restart } = await createCase();
      const id = await claimUnheard(a, () => firm.request('post'));
      await restart(() => spoil(a.disk.journals()[0]));
      await until(() => a.disk.journals().length === 1);
      expect(await firm.runIs(id, 'lost')).toMatchObject({ cause });
      expect(firm.lines('starts')).toEqual([]);
    });

    test('is not taken from a frozen Doer by another with the same home, until that one is dead', async () => {
      const { firm, a } = await createCase();
      const id = await claimUnheard(a, () => firm.request('post'));
      a.freeze();
      await firm.doer({ name: 'neighbour', labels: ['a'], home: a.home });
      await firm.runIs(id, 'lost');
      await firm.add({ name: 'other', runOn: 'neighbour', job: { wait: '500ms' } });
      await firm.runIs(await firm.request('other'), 'done');
      expect((await firm.belfry.runs.get({ id })).cause).toBe('silence');
      await a.kill();
      expect((await firm.runIs(id, 'done')).doer).toBe('neighbour');
      expect(firm.lines('starts')).toEqual([String(id)]);
    });

    test('is told from one that began while the journal could not be written', async () => {
      const { firm, a, restart } = await createCase();
      await firm.add({ name: 'nap', runOn: 'a', job: { wait: '1h' } });
      // With no right to grow a file, every write fails as on a full disk.
      a.limitFileSize();
      const id = await firm.request('nap');
      await firm.started(id);
      await restart(() =>
        // As if the Doer had died before it could report the start.
        firm.db.query('update belfry.live_runs set attempt_started_at = null where id = $1', [id]),
      );
      expect(await firm.runWhen(id, (run) => run.cause === 'doer-died' || run.doer === 'a-2')).toMatchObject({
        status: 'lost',
        doer: 'a-1',
      });
    });
  });
});
