import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { Dialog } from './dialog.tsx';
import { TextField } from './fields.tsx';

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

const useAsking = create<{ asking?: Asking }>(() => ({}));

/** The text that was asked for, or `undefined` if the person cancels. */
export function prompt(question: Question): Promise<string | undefined> {
  useAsking.getState().asking?.answer(undefined);
  return new Promise((answer) => useAsking.setState({ asking: { ...question, answer } }));
}

export async function confirm(question: Question): Promise<boolean> {
  return (await prompt(question)) !== undefined;
}

export function Questions(): ReactNode {
  const { asking } = useAsking();
  return asking && <QuestionDialog key={asking.title} {...asking} />;
}

function QuestionDialog({ title, body, action, danger, typed, ask, width, answer }: Asking): ReactNode {
  const [confirmation, setConfirmation] = useState('');
  const [text, setText] = useState('');
  const disabled = (typed !== undefined && confirmation.trim() !== typed) || (ask?.required && !text.trim());
  const end = (given?: string): false => {
    useAsking.setState({ asking: undefined });
    answer(given);
    return false;
  };
  return (
    <Dialog
      title={title}
      width={width}
      onClose={() => end()}
      submit={{ label: action, danger, disabled, run: () => end(text.trim()) }}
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
