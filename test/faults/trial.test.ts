import { describe, expect, test } from 'vitest';
import { hasPostgres } from '../support/postgres.ts';
import { canFakeTime } from './machine.ts';
import { runTrial } from './trial.ts';
import { CHECKS } from './verify.ts';

const SMALL = { seed: 1, plainTasks: 8, graceMs: 4000 };
/** Only a machine that is busy with much else comes near this. */
const TIMEOUT_MS = 400_000;

/** The SQL that gives a function of the schema another body, whatever its arguments are. */
const replacing = (name, body) => `
  do $do$ begin
    execute (
      select format('create or replace function belfry.%I(%s) returns %s language plpgsql as %L', proname,
        pg_get_function_arguments(oid), pg_get_function_result(oid), $body$ begin ${body}; end $body$)
      from pg_proc where pronamespace = 'belfry'::regnamespace and proname = '${name}');
  end $do$;`;

describe.skipIf(!hasPostgres() || !canFakeTime())('the fault trial', { timeout: TIMEOUT_MS }, () => {
  test('through every kind of fault, nothing starts twice, vanishes or loses its result', async () => {
    const { violations, figures, logs } = await runTrial({ ...SMALL, doers: 3 });
    expect(violations, logs.join('')).toEqual(Object.fromEntries(CHECKS.map((check) => [check, []])));
    expect(figures.history.done).toBeGreaterThan(0);
    expect(figures.claimedFromBatches).toBeGreaterThan(0);
    expect(figures.faults).toMatchObject({ 'kill -9': 1, 'database crash': 1, 'full spool disk': 1 });
  });

  test('it fails if lost runs are queued again, skipped times go uncounted, or overlap is not judged', async () => {
    const requeue = `update live_runs set state = 'waiting', doer_id = null
      where state = 'started' and doer_id in (select id from doers where status = 'lost')`;
    const { violations } = await runTrial({
      ...SMALL,
      doers: 2,
      only: ['freeze, past the lease'],
      sabotage:
        replacing('lose_runs_of_absent_doers', requeue) +
        replacing('count_planned_times', 'null') +
        replacing('run_ahead_of', 'return null'),
    });
    expect(violations.startedTwice).not.toEqual([]);
    expect(violations.unaccounted).not.toEqual([]);
    expect(violations.overlapped).not.toEqual([]);
  });

  test('it fails if late results are dropped', async () => {
    const { violations } = await runTrial({
      ...SMALL,
      doers: 2,
      only: ['freeze, past the lease'],
      sabotage: replacing('record_late_results', "return '{}'"),
    });
    expect(violations.withoutResult).not.toEqual([]);
  });
});
