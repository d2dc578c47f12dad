import type { ReactNode } from 'react';
import { type JsonText, joinedJson } from '../../src-main/model/jobs/json-text.ts';
import { TextArea } from '../parts/fields.tsx';
import type { Path } from './draft.ts';
import type { Field } from './field-spec.ts';
import { useSlot } from './form.ts';
import { asText, SPELLINGS } from './spellings.ts';

type Props = Pick<Field, 'label' | 'placeholder' | 'mono'> & { within: Path };

/** What is typed stays text in the draft, so that its numbers and the order of its keys reach the save. */
export function JsonBodyField({ within, ...look }: Props): ReactNode {
  const [json, text] = [useSlot([...within, 'json']), useSlot([...within, 'jsonText'])];
  const asTyped = Array.isArray(text.value) ? joinedJson(text.value as JsonText) : asText(text.value);
  function type(typed: string): void {
    json.set(undefined);
    text.set(typed || undefined);
  }
  return (
    <TextArea
      {...look}
      value={asTyped || SPELLINGS.json.show(json.value)}
      onChange={type}
      error={text.error ?? json.error}
    />
  );
}
