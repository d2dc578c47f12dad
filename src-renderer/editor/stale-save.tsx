import type { ReactNode } from 'react';
import type { TaskView } from '../../src-main/operations/tasks/task-view.ts';
import { Button } from '../parts/button.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Difference } from '../parts/difference.tsx';
import { Time } from '../parts/time.tsx';
import { type Draft, mergeDrafts } from './draft.ts';
import { draftOf } from './opening.ts';

interface StaleSaveProps {
  /** The task as it was opened, and as it is now: `undefined` if it is gone. */
  opened: TaskView;
  theirs: TaskView | undefined;
  mine: Draft;
  /** Goes on editing `draft`, as a change to the task as it is now. */
  onContinue(draft: Draft): Promise<void>;
  onClose(): void;
}

/** Someone else saved first. Nothing that was typed is lost unless the person says so. */
export function StaleSave({ opened, theirs, mine, onContinue, onClose }: StaleSaveProps): ReactNode {
  if (!theirs) {
    return (
      <Dialog
        title="This task is gone"
        onClose={onClose}
        submit={{ label: 'Continue as a new task', run: () => onContinue(mine) }}
      >
        <p className="prose">
          “{opened.name}” was deleted or renamed while you were editing. What you typed is kept, and nothing
          was saved.
        </p>
      </Dialog>
    );
  }
  const [before, after] = [draftOf(opened), draftOf(theirs)];
  const { merged, clashes } = mergeDrafts(before, mine, after);
  return (
    <Dialog
      title="Someone else saved this task first"
      width={620}
      onClose={onClose}
      submit={{ label: 'Combine with mine', run: () => onContinue(merged) }}
      actions={<Button onPress={() => onContinue(after)}>Discard mine</Button>}
    >
      <p className="prose">
        <strong>{theirs.savedBy}</strong> saved revision {theirs.revision} at <Time at={theirs.savedAt} />,
        with this change:
      </p>
      <Difference before={before} after={after} />
      <p className="prose">
        What you typed is kept, and nothing was saved.{' '}
        {clashes.length > 0 ? (
          <strong>
            You both changed {clashes.map((key) => `“${key}”`).join(' and ')}: combining keeps yours there.{' '}
          </strong>
        ) : (
          'You changed different things. '
        )}
        Combine the two, look them over, and save again.
      </p>
    </Dialog>
  );
}
