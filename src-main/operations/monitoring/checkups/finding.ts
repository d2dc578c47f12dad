import type { OperationContext } from '../../operation.ts';

export type Verdict =
  | { status: 'ok'; found: string }
  /** Belfry works despite a warning, and not despite a problem. */
  | { status: 'warning' | 'problem'; found: string; mend: string };

export type Checkup = (context: OperationContext) => Promise<Verdict>;

export const ok = (found: string): Verdict => ({ status: 'ok', found });
export const warning = (found: string, mend: string): Verdict => ({ status: 'warning', found, mend });
export const problem = (found: string, mend: string): Verdict => ({ status: 'problem', found, mend });
