import type { ReactNode } from 'react';
import type { TaskView } from '../../src-main/operations/tasks/task-view.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Time } from '../parts/time.tsx';
import { CombineDialog } from './combine-dialog.tsx';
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

/** The task was changed or deleted after it was opened. */
export function StaleSave({ opened, theirs, mine, onContinue, onClose }: StaleSaveProps): ReactNode {
  if (!theirs) {
    return (
      <Dialog
        title="This task is gone"
        onClose={onClose}
        submit={{ label: 'Continue as a new task', run: () => onContinue(mine) }}
      >
        <p className="prose">
          “{opened.name}” was deleted, or moved to a group that you cannot see, while you were editing. What
          you typed is kept, and nothing was saved.
        </p>
      </Dialog>
    );
  }
  const [before, after] = [draftOf(opened), draftOf(theirs)];
  return (
    <CombineDialog
      title="Someone else saved this task first"
      opened={before}
      theirs={after}
      combined={mergeDrafts(before, mine, after)}
      {...{ onContinue, onClose }}
    >
      <strong>{theirs.savedBy}</strong> saved revision {theirs.revision} at <Time at={theirs.savedAt} />, with
      this change:
    </CombineDialog>
  );
}
