import { structuredPatch } from 'diff';
import { dump } from 'js-yaml';
import { type ReactNode, useMemo } from 'react';
import './feedback.css';

const LONGEST_COMPARISON_MS = 500;

function asText(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string'
    ? `${value}\n`
    : dump(value, { sortKeys: true, skipInvalid: true, lineWidth: -1 });
}

/** Each line starts with `+`, `-`, a space, or `…` where unchanged lines are left out. */
function changedLines(before: string, after: string): string[] {
  const patch = structuredPatch('', '', before, after, '', '', {
    context: 3,
    timeout: LONGEST_COMPARISON_MS,
  });
  if (patch) return patch.hunks.flatMap(({ lines }, index) => (index > 0 ? ['……', ...lines] : lines));
  return [...before.split('\n').map((line) => `-${line}`), ...after.split('\n').map((line) => `+${line}`)];
}

/** What changed between two values, line by line, as a task file would spell them. */
export function Difference({ before, after }: { before: unknown; after: unknown }): ReactNode {
  const lines = useMemo(() => changedLines(asText(before), asText(after)), [before, after]);
  if (lines.length === 0) return <p className="muted">No difference.</p>;
  return (
    <div className="difference mono prose">
      {lines.map((line, index) => {
        const Line = line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'span';
        // biome-ignore lint/suspicious/noArrayIndexKey: lines have no other identity
        return <Line key={index}>{line.slice(1)}</Line>;
      })}
    </div>
  );
}
