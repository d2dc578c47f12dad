import type { ReactNode } from 'react';
import { type FieldProps, TextArea, TextField } from '../parts/fields.tsx';
import { type Spelling, useTyped } from './form.ts';

interface TypedInputProps extends FieldProps<unknown> {
  spelling: Spelling;
  multiline?: boolean;
  mono?: boolean;
}

/** A number, time, list or other value that is typed as text. The value follows each key press. */
export function TypedInput({ spelling, multiline, ...props }: TypedInputProps): ReactNode {
  const [text, type] = useTyped({ value: props.value, set: props.onChange }, spelling);
  const Text = multiline ? TextArea : TextField;
  return <Text {...props} value={text} onChange={type} />;
}
