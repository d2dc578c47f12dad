import { Check, Minus, Search, X } from 'lucide-react';
import type { ReactNode } from 'react';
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

export function TextField(props: TextProps & { type?: 'text' | 'password' }): ReactNode {
  const { value, onChange, onBlur, type, placeholder, mono } = props;
  return (
    <Aria.TextField {...frameProps(props)} {...{ value, onChange, onBlur, type }}>
      <FieldFrame {...props}>
        <Aria.Input className={mono ? 'input mono' : 'input'} placeholder={placeholder} spellCheck={false} />
      </FieldFrame>
    </Aria.TextField>
  );
}

export function TextArea(props: TextProps & { rows?: number }): ReactNode {
  const { value, onChange, onBlur, placeholder, mono, rows = 3 } = props;
  return (
    <Aria.TextField {...frameProps(props)} {...{ value, onChange, onBlur }}>
      <FieldFrame {...props}>
        <Aria.TextArea
          className={mono ? 'input mono' : 'input'}
          {...{ placeholder, rows }}
          spellCheck={false}
        />
      </FieldFrame>
    </Aria.TextField>
  );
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
