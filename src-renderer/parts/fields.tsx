import { Check, Minus, Search, X } from 'lucide-react';
import { type ClipboardEvent, type ReactNode, useState } from 'react';
import * as Aria from 'react-aria-components';
import './fields.css';

export interface FieldProps<Value> {
  label: string;
  /** Keeps the label for screen readers only, as in a toolbar. */
  hideLabel?: boolean;
  value: Value;
  onChange(value: Value): void;
  hint?: ReactNode;
  error?: string;
  disabled?: boolean;
  placeholder?: string;
  autoFocus?: boolean;
  /** In pixels. Without it, a field fills its place. */
  width?: number;
}

type Frame = Omit<FieldProps<unknown>, 'value' | 'onChange'>;

/** What React Aria's fields have in common. */
export function frameProps({ error, disabled, autoFocus, width }: Frame): Aria.TextFieldProps & object {
  return {
    className: 'field',
    isInvalid: Boolean(error),
    isDisabled: disabled,
    autoFocus,
    validationBehavior: 'aria',
    style: width ? { width, flex: 'none' } : undefined,
  };
}

/** The label above a control, and the hint or error below it. */
export function FieldFrame({
  label,
  hideLabel,
  hint,
  error,
  children,
}: Frame & { children: ReactNode }): ReactNode {
  return (
    <>
      <Aria.Label className={hideLabel ? 'visually-hidden' : 'field-label'}>{label}</Aria.Label>
      {children}
      {hint && !error && (
        <Aria.Text slot="description" className="field-hint">
          {hint}
        </Aria.Text>
      )}
      <Aria.FieldError className="field-error">{error}</Aria.FieldError>
    </>
  );
}

interface TextProps extends FieldProps<string> {
  mono?: boolean;
  onBlur?(): void;
}

type LineProps = TextProps & {
  type?: 'text' | 'password';
  onPaste?(event: ClipboardEvent<HTMLInputElement>): void;
};

export function TextField(props: LineProps): ReactNode {
  const { value, onChange, onBlur, onPaste, type, placeholder, mono } = props;
  return (
    <Aria.TextField {...frameProps(props)} {...{ value, onChange, onBlur, onPaste, type }}>
      <FieldFrame {...props}>
        <Aria.Input className={mono ? 'input mono' : 'input'} placeholder={placeholder} spellCheck={false} />
      </FieldFrame>
    </Aria.TextField>
  );
}

export function TextArea(props: TextProps & { rows?: number; masked?: boolean }): ReactNode {
  const { value, onChange, onBlur, placeholder, mono, masked, rows = 3 } = props;
  return (
    <Aria.TextField {...frameProps(props)} {...{ value, onChange, onBlur }}>
      <FieldFrame {...props}>
        <Aria.TextArea
          className={mono ? 'input mono' : 'input'}
          data-masked={masked || undefined}
          {...{ placeholder, rows }}
          spellCheck={false}
        />
      </FieldFrame>
    </Aria.TextField>
  );
}

/** One line, until it is given several: a one-line field would join them with spaces. */
export function GrowingField(props: LineProps): ReactNode {
  const [grown, setGrown] = useState<'given' | 'pasted' | undefined>(
    props.value.includes('\n') ? 'given' : undefined,
  );

  function keepLines(event: ClipboardEvent<HTMLInputElement>): void {
    const pasted = event.clipboardData.getData('text').replaceAll(/\r\n?/g, '\n');
    if (!/\n./.test(pasted)) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = event.currentTarget;
    setGrown('pasted');
    props.onChange(value.slice(0, selectionStart ?? 0) + pasted + value.slice(selectionEnd ?? 0));
  }

  if (!grown) return <TextField {...props} onPaste={keepLines} />;
  return <TextArea {...props} masked={props.type === 'password'} autoFocus={grown === 'pasted'} />;
}

/** Empty is `undefined`. The value changes on leaving the field, on Enter and with the arrow keys. */
export function NumberField(
  props: FieldProps<number | undefined> & { min?: number; max?: number },
): ReactNode {
  return (
    <Aria.NumberField
      {...(frameProps(props) as object)}
      value={props.value ?? Number.NaN}
      onChange={(value) => props.onChange(Number.isNaN(value) ? undefined : value)}
      minValue={props.min}
      maxValue={props.max}
      formatOptions={{ useGrouping: false, maximumFractionDigits: 10 }}
    >
      <FieldFrame {...props}>
        <Aria.Input className="input numeric" placeholder={props.placeholder} />
      </FieldFrame>
    </Aria.NumberField>
  );
}

/** Ctrl+F goes to the first one on the screen. */
export function SearchField(props: FieldProps<string> & { onSubmit?(): void }): ReactNode {
  const { label, value, onChange, onSubmit, placeholder = label, width = 220, autoFocus } = props;
  return (
    <Aria.SearchField
      className="search"
      aria-label={label}
      style={{ width }}
      {...{ value, onChange, onSubmit, autoFocus }}
    >
      <Search aria-hidden />
      <Aria.Input className="input" placeholder={placeholder} spellCheck={false} />
      {value && (
        <Aria.Button>
          <X aria-hidden />
        </Aria.Button>
      )}
    </Aria.SearchField>
  );
}

export function Checkbox(props: FieldProps<boolean> & { mixed?: boolean }): ReactNode {
  const { value, onChange, disabled, mixed } = props;
  return (
    <Aria.Checkbox
      className="toggle"
      isSelected={value}
      isIndeterminate={mixed}
      isDisabled={disabled}
      onChange={onChange}
    >
      <span className="tick">{mixed ? <Minus aria-hidden /> : value && <Check aria-hidden />}</span>
      <ToggleLabel {...props} />
    </Aria.Checkbox>
  );
}

export function Switch(props: FieldProps<boolean>): ReactNode {
  return (
    <Aria.Switch
      className="toggle"
      isSelected={props.value}
      isDisabled={props.disabled}
      onChange={props.onChange}
    >
      <span className="switch" />
      <ToggleLabel {...props} />
    </Aria.Switch>
  );
}

function ToggleLabel({ label, hideLabel, hint, error }: Frame): ReactNode {
  return (
    <span className={hideLabel ? 'visually-hidden' : 'toggle-label'}>
      {label}
      {(error || hint) && <span className={error ? 'field-error' : 'field-hint'}>{error || hint}</span>}
    </span>
  );
}
