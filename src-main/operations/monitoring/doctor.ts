import { BelfryError, messageOf } from '../../model/errors.ts';
import { nothing } from '../inputs.ts';
import { type OperationContext, operation } from '../operation.ts';
import {
  clock,
  connection,
  durability,
  grants,
  scheduling,
  schema,
  tls,
} from './checkups/database-checkups.ts';
import { type Checkup, ok, problem, type Verdict } from './checkups/finding.ts';
import { home, key, mail, spool } from './checkups/machine-checkups.ts';

export type Finding = { check: string } & (Verdict | { status: 'skipped'; found: string });

/** In order, each with the check that must not have failed first. */
const CHECKS: [name: string, checkup: Checkup, needs?: string][] = [
  ['home', home],
  ['connection', connection],
  ['tls', tls, 'connection'],
  ['clock', clock, 'connection'],
  ['durability', durability, 'connection'],
  ['schema', schema, 'connection'],
  ['grants', grants, 'schema'],
  ['scheduling', scheduling, 'grants'],
  ['mail', mail, 'grants'],
  ['key', key, 'grants'],
  ['spool', spool, 'grants'],
];

/** Looks over this machine's set-up, and says how to mend each fault. It sends no mail. */
export const examine = operation(nothing, async (context): Promise<Finding[]> => {
  const findings: Finding[] = [];
  for (const [check, checkup, needs] of CHECKS) {
    const before = findings.find((finding) => finding.check === needs);
    if (before?.status === 'skipped') findings.push({ ...before, check });
    else if (before?.status === 'problem')
      findings.push({ check, status: 'skipped', found: `Mend "${needs}" first.` });
    else findings.push({ check, ...(await verdictOf(checkup, context, needs === 'grants')) });
  }
  return findings;
});

async function verdictOf(
  checkup: Checkup,
  context: OperationContext,
  needsRights: boolean,
): Promise<Verdict> {
  try {
    return await checkup(context);
  } catch (error) {
    if (!(error instanceof BelfryError && error.kind === 'forbidden')) {
      return problem(messageOf(error), 'Run "belfry doctor" again once that is put right.');
    }
    return needsRights
      ? ok(`Not checked: ${error.message}`)
      : problem(error.message, 'Ask an Admin for a role.');
  }
}
