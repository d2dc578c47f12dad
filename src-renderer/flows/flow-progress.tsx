import type { ReactNode } from 'react';
import type { FlowRun } from '../../src-main/model/flows/flow-run.ts';
import { ProgressBar } from '../parts/states.tsx';
import './flows.css';

export function FlowProgress({ flowRun: { finishedCount, stepCount } }: { flowRun: FlowRun }): ReactNode {
  if (stepCount === 0) return null;
  return (
    <span className="row flow-progress">
      <ProgressBar label="Steps finished" done={finishedCount} total={stepCount} />
      <span className="muted numeric">
        {finishedCount} of {stepCount}
      </span>
    </span>
  );
}
