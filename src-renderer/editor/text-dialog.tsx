import { dump } from 'js-yaml';
import { type ReactNode, useState } from 'react';
import { api } from '../data/api.ts';
import { Dialog } from '../parts/dialog.tsx';
import { TextArea } from '../parts/fields.tsx';
import type { Draft } from './draft.ts';

interface TextDialogProps {
  draft: Draft;
  onChange(draft: Draft): Promise<void>;
  onClose(): void;
}

/** The whole task as a task file spells it: for pasting, and for mending one that the form cannot show. */
export function TextDialog({ draft, onChange, onClose }: TextDialogProps): ReactNode {
  const [text, setText] = useState(() => dump(draft, { skipInvalid: true, lineWidth: -1 }));
  const run = async (): Promise<void> => onChange(await api.editing.readText({ text }));
  return (
    <Dialog
      entered={text}
      title="Edit as text"
      width={720}
      onClose={onClose}
      submit={{ label: 'Put in the form', run }}
    >
      <TextArea
        label="The task, in YAML"
        value={text}
        onChange={setText}
        rows={18}
        autoFocus
        hideLabel
        mono
      />
    </Dialog>
  );
}
