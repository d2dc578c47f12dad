import type { ReactNode } from 'react';
import { Button } from '../parts/button.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Difference } from '../parts/difference.tsx';
import type { Draft } from './draft.ts';

interface CombineProps {
  title: string;
  /** Who changed it, as the start of a sentence that the difference ends. */
  children: ReactNode;
  opened: Draft;
  theirs: Draft;
  combined: { merged: Draft; clashes: string[] };
  /** Goes on editing `draft`, as a change to `theirs`. */
  onContinue(draft: Draft): unknown;
  onClose(): void;
}

/** Someone else saved first. Nothing that was typed is lost unless the person says so. */
export function CombineDialog(props: CombineProps): ReactNode {
  const { title, children, opened, theirs, combined, onContinue, onClose } = props;
  const { merged, clashes } = combined;
  return (
    <Dialog
      title={title}
      width={620}
      onClose={onClose}
      submit={{ label: 'Combine with mine', run: () => onContinue(merged) }}
      actions={<Button onPress={() => onContinue(theirs)}>Discard mine</Button>}
    >
      <p className="prose">{children}</p>
      <Difference before={Object.keys(opened).length > 0 ? opened : undefined} after={theirs} />
      <p className="prose">
        What you typed is kept, and nothing was saved.{' '}
        {clashes.length > 0 ? (
          <strong>
            You both changed {clashes.map((key) => `“${key}”`).join(' and ')}: combining keeps yours there.{' '}
          </strong>
        ) : (
          'The two changes do not clash. '
        )}
        Combine them, look them over, and save again.
      </p>
    </Dialog>
  );
}
