import { type ReactNode, useState } from 'react';
import { Dialog } from './dialog.tsx';
import { TextField } from './fields.tsx';
import { openDialog } from './open-dialog.tsx';

interface Question {
  title: string;
  body?: ReactNode;
  /** The button: a verb, such as "Delete 12 tasks". */
  action: string;
  danger?: boolean;
  width?: number;
  /** What must be typed before the button works. */
  typed?: string;
  /** Also asks for a line of text, such as a reason. */
  ask?: { label: string; required?: boolean; placeholder?: string };
}

interface Asking extends Question {
  answer(text: string | undefined): void;
}

/** The text that was asked for, or `undefined` if the person cancels. */
export function prompt(question: Question): Promise<string | undefined> {
  return openDialog((answer) => <QuestionDialog {...question} answer={answer} />);
}

export async function confirm(question: Question): Promise<boolean> {
  return (await prompt(question)) !== undefined;
}

function QuestionDialog({ title, body, action, danger, typed, ask, width, answer }: Asking): ReactNode {
  const [confirmation, setConfirmation] = useState('');
  const [text, setText] = useState('');
  const disabled = (typed !== undefined && confirmation.trim() !== typed) || (ask?.required && !text.trim());
  return (
    <Dialog
      title={title}
      width={width}
      onClose={() => answer(undefined)}
      submit={{ label: action, danger, disabled, run: () => answer(text.trim()) }}
    >
      {typeof body === 'string' ? <p className="prose">{body}</p> : body}
      {ask && (
        <TextField
          label={ask.label}
          placeholder={ask.placeholder}
          value={text}
          onChange={setText}
          autoFocus
        />
      )}
      {typed !== undefined && (
        <TextField
          label={`Type “${typed}” to confirm`}
          value={confirmation}
          onChange={setConfirmation}
          autoFocus={!ask}
        />
      )}
    </Dialog>
  );
}
