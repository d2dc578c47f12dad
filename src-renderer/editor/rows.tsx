import { Plus, X } from 'lucide-react';
import { type ReactNode, useId, useRef, useState } from 'react';
import { Button } from '../parts/button.tsx';

let lastKey = 0;

/** Keys for a list whose items have none, so that a row keeps its half-typed state when others come, go or move. */
export function useRowKeys(count: number): number[] {
  const keys = useRef<number[]>([]).current;
  while (keys.length < count) keys.push(++lastKey);
  keys.length = count;
  return keys;
}

interface RowsProps<Item> {
  label: string;
  /** What one row is called. */
  item?: string;
  hint?: string;
  error?: string;
  items: Item[];
  blank: Item;
  onChange(items: Item[]): void;
  children(row: {
    item: Item;
    index: number;
    name: string;
    isNew: boolean;
    set(item: Item): void;
  }): ReactNode;
}

/** A list to which rows can be added, and from which they can be removed. */
export function Rows<Item>({
  label,
  item: noun = 'Item',
  hint,
  error,
  items,
  blank,
  onChange,
  children,
}: RowsProps<Item>): ReactNode {
  const id = useId();
  const keys = useRowKeys(items.length);
  const [added, setAdded] = useState<number>();

  function add(): void {
    setAdded(items.length);
    onChange([...items, blank]);
  }

  function remove(index: number): void {
    keys.splice(index, 1);
    onChange(items.toSpliced(index, 1));
  }

  return (
    <fieldset className="field rows" aria-labelledby={id}>
      <span id={id} className="field-label">
        {label}
      </span>
      {items.map((item, index) => {
        const name = `${noun} ${index + 1}`;
        return (
          <div key={keys[index]} className="row top">
            {children({
              item,
              index,
              name,
              isNew: index === added,
              set: (next) => onChange(items.with(index, next)),
            })}
            <Button
              icon={X}
              label={`Remove ${name.toLowerCase()}`}
              variant="quiet"
              onPress={() => remove(index)}
            />
          </div>
        );
      })}
      <div className="row">
        <Button icon={Plus} size="small" onPress={add}>
          Add {noun.toLowerCase()}
        </Button>
      </div>
      {(error || hint) && <span className={error ? 'field-error' : 'field-hint'}>{error || hint}</span>}
    </fieldset>
  );
}
