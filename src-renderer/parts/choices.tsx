import { Check, ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import * as Aria from 'react-aria-components';
import { searchable } from '../../src-main/model/searchable.ts';
import { FieldFrame, type FieldProps, frameProps } from './fields.tsx';
import './overlays.css';

export type Option<Value extends string> = Value | { value: Value; label: string; hint?: string };

interface Choice<Value> {
  value: Value;
  label: string;
  hint?: string;
}

function spelledOut<Value extends string>(options: readonly Option<Value>[]): Choice<Value>[] {
  return options.map((option) => (typeof option === 'string' ? { value: option, label: option } : option));
}

// React Aria reads an empty key as no choice, and '' is a fine value for "All groups".
const keyOf = (value: string): string => `=${value}`;
const valueIn = <Value,>(key: Aria.Key): Value => String(key).slice(1) as Value;

function OptionList({ options }: { options: Choice<string>[] }): ReactNode {
  return (
    <Aria.Popover className="popover options" offset={4} placement="bottom start" maxHeight={320}>
      <Aria.ListBox className="menu">
        {options.map(({ value, label, hint }) => (
          <Aria.ListBoxItem key={value} id={keyOf(value)} textValue={label} className="menu-item">
            <span className="grow truncate">{label}</span>
            {hint && <span className="muted small">{hint}</span>}
            <Check aria-hidden className="chosen" />
          </Aria.ListBoxItem>
        ))}
      </Aria.ListBox>
    </Aria.Popover>
  );
}

interface SelectProps<Value extends string> extends Omit<FieldProps<Value>, 'value'> {
  value: Value | undefined;
  options: readonly Option<Value>[];
}

export function Select<Value extends string>(props: SelectProps<Value>): ReactNode {
  return (
    <Aria.Select
      {...(frameProps(props) as object)}
      placeholder={props.placeholder ?? 'Choose'}
      value={props.value === undefined ? null : keyOf(props.value)}
      onChange={(key) => key !== null && props.onChange(valueIn(key))}
    >
      <FieldFrame {...props}>
        <Aria.Button className="input select">
          <Aria.SelectValue className="grow truncate">
            {({ selectedText, defaultChildren }) => selectedText || defaultChildren}
          </Aria.SelectValue>
          <ChevronDown aria-hidden />
        </Aria.Button>
      </FieldFrame>
      <OptionList options={spelledOut(props.options)} />
    </Aria.Select>
  );
}

const MOST_SUGGESTIONS = 100;

/** Free text, with suggestions. */
export function ComboField(props: FieldProps<string> & { options: readonly string[] }): ReactNode {
  const { value, options, onChange } = props;
  const typed = options.includes(value) ? '' : searchable(value);
  const matches = options.filter((option) => searchable(option).includes(typed));
  return (
    <Aria.ComboBox
      {...(frameProps(props) as object)}
      allowsCustomValue
      inputValue={value}
      onInputChange={onChange}
      defaultFilter={() => true}
    >
      <FieldFrame {...props}>
        <Aria.Group className="combo">
          <Aria.Input className="input" placeholder={props.placeholder} spellCheck={false} />
          <Aria.Button>
            <ChevronDown aria-hidden />
          </Aria.Button>
        </Aria.Group>
      </FieldFrame>
      <OptionList options={spelledOut(matches.slice(0, MOST_SUGGESTIONS))} />
    </Aria.ComboBox>
  );
}

interface SegmentsProps<Value extends string, Chosen> {
  label: string;
  options: readonly Option<Value>[];
  value: Chosen;
  onChange(value: Chosen): void;
  disabled?: boolean;
}

/** One of a few, all in view. */
export function Segments<Value extends string>(props: SegmentsProps<Value, Value>): ReactNode {
  const choose = ([value]: Value[]): unknown => value !== undefined && props.onChange(value);
  return <SegmentGroup {...props} mode="single" value={[props.value]} onChange={choose} />;
}

/** Any of a few, such as the days of the week. They come back in the order of `options`. */
export function MultiSegments<Value extends string>(props: SegmentsProps<Value, Value[]>): ReactNode {
  return <SegmentGroup {...props} mode="multiple" />;
}

function SegmentGroup<Value extends string>(
  props: SegmentsProps<Value, Value[]> & { mode: 'single' | 'multiple' },
): ReactNode {
  const options = spelledOut(props.options);
  return (
    <Aria.ToggleButtonGroup
      className={`segments ${props.mode}`}
      aria-label={props.label}
      isDisabled={props.disabled}
      selectionMode={props.mode}
      selectedKeys={props.value.map(keyOf)}
      onSelectionChange={(keys) =>
        props.onChange(options.map(({ value }) => value).filter((value) => keys.has(keyOf(value))))
      }
    >
      {options.map(({ value, label }) => (
        <Aria.ToggleButton key={value} id={keyOf(value)}>
          {label}
        </Aria.ToggleButton>
      ))}
    </Aria.ToggleButtonGroup>
  );
}
