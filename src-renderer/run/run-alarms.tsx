import type { ReactNode } from 'react';
import type { Run } from '../../src-main/model/run.ts';

export function RunAlarms(_props: { run: Run }): ReactNode {
  return null;
}
