import type { ReactNode } from 'react';
import { counted } from '../../src-main/model/counted.ts';
import './tasks.css';

export type Chosen = { names: string[] } | { group: string };

const NAMES_SHOWN = 6;

export const titleOf = (names: string[]): string =>
  names.length === 1 ? `${names[0]}` : counted(names.length, 'task');

/** The first few of the tasks that an action reaches. */
export function Names({ rows }: { rows: { name: string; detail?: ReactNode }[] }): ReactNode {
  return (
    <ul className="task-names">
      {rows.slice(0, NAMES_SHOWN).map(({ name, detail }) => (
        <li key={name} className="row">
          <span className="grow truncate">{name}</span>
          {detail}
        </li>
      ))}
      {rows.length > NAMES_SHOWN && (
        <li className="muted">and {(rows.length - NAMES_SHOWN).toLocaleString('en')} more</li>
      )}
    </ul>
  );
}
