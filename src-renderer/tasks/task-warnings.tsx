import type { ReactNode } from 'react';
import { withRemedy } from '../../src-main/model/remedies.ts';
import { nameWarnedTasks, type TaskWarning } from '../../src-main/model/tasks/task-warning.ts';
import { Banner } from '../parts/banner.tsx';

const MOST_SHOWN = 5;

/** With `named`, each says which tasks it is about. */
export function TaskWarnings({ warnings, named }: { warnings: TaskWarning[]; named?: boolean }): ReactNode {
  return (
    <>
      {warnings.slice(0, MOST_SHOWN).map((warning) => (
        <Banner key={warning.text} tone="warn" title={named ? `${nameWarnedTasks(warning)}:` : undefined}>
          {withRemedy(warning.text, warning.remedy, 'console')}
        </Banner>
      ))}
      {warnings.length > MOST_SHOWN && <p className="muted">and {warnings.length - MOST_SHOWN} more</p>}
    </>
  );
}
