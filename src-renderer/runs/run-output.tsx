import { ChevronDown, ChevronUp, Copy, Download, SquareTerminal } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { isLive, type Run } from '../../src-main/model/runs/run.ts';
import { api, desktop } from '../data/api.ts';
import { useDebounced } from '../data/use-debounced.ts';
import { useQuery } from '../data/use-query.ts';
import { Button } from '../parts/button.tsx';
import { Select } from '../parts/choices.tsx';
import { SearchField } from '../parts/fields.tsx';
import { Toolbar } from '../parts/screen.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { toast } from '../parts/toast.tsx';
import { OutputLines } from './output-lines.ts';
import { OutputRows } from './output-rows.tsx';

const FOLLOW_EVERY_MS = 500;

/** Reads on from where `lines` ends. */
async function readOn(lines: OutputLines, id: number, attempt: number): Promise<{ lines: OutputLines }> {
  for (;;) {
    const { pieces, more, next } = await api.runs.output({ id, from: { attempt, offset: lines.nextOffset } });
    // Another reading may have got here first.
    for (const piece of pieces)
      if (piece.attempt === attempt && piece.offset >= lines.nextOffset) lines.append(piece);
    if (!more || next.attempt !== attempt) return { lines };
  }
}

export function RunOutput({ run }: { run: Run }): ReactNode {
  const [chosenAttempt, setChosenAttempt] = useState<number>();
  const attempt = chosenAttempt ?? (run.status === 'waiting' ? Math.max(1, run.attempt - 1) : run.attempt);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each attempt has its own output
  const lines = useMemo(() => new OutputLines(), [attempt]);
  const query = useQuery(() => readOn(lines, run.id, attempt), [attempt, run.status], {
    everyMs: isLive(run.status) ? FOLLOW_EVERY_MS : undefined,
  });
  const [search, setSearch] = useState({ words: '', step: 0 });
  const words = useDebounced(search.words);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `lines` grows in place
  const matches = useMemo(() => lines.find(words), [lines, lines.nextOffset, words]);
  const place = matches.length > 0 ? ((search.step % matches.length) + matches.length) % matches.length : -1;
  const step = (by: number): void => setSearch({ ...search, step: place + by });
  const text = (): string => `${lines.rows.join('\n')}\n`;
  const none = lines.rows.length === 0;

  return (
    <section className="run-output" aria-label="Output">
      <Toolbar>
        <SearchField
          label="Find in output"
          width={170}
          value={search.words}
          onChange={(typed) => setSearch({ words: typed, step: 0 })}
          onSubmit={() => step(1)}
        />
        {words && (
          <>
            <span className="muted small numeric" role="status">
              {place < 0 ? 'No match' : `${place + 1} of ${matches.length.toLocaleString('en')}`}
            </span>
            <Button
              variant="quiet"
              size="small"
              icon={ChevronUp}
              label="Previous match"
              disabled={place < 0}
              onPress={() => step(-1)}
            />
            <Button
              variant="quiet"
              size="small"
              icon={ChevronDown}
              label="Next match"
              disabled={place < 0}
              onPress={() => step(1)}
            />
          </>
        )}
        <span className="grow" />
        {run.attempt > 1 && (
          <Select
            label="Attempt"
            hideLabel
            width={112}
            options={Array.from({ length: run.attempt }, (_none, at) => ({
              value: `${at + 1}`,
              label: `Attempt ${at + 1}`,
            }))}
            value={`${attempt}`}
            onChange={(chosen) => setChosenAttempt(Number(chosen))}
          />
        )}
        <Button
          variant="quiet"
          icon={Copy}
          label="Copy output"
          disabled={none}
          onPress={() => desktop.copy({ text: text() }).then(() => toast('Copied.'))}
        />
        <Button
          variant="quiet"
          icon={Download}
          label="Save output"
          disabled={none}
          onPress={() => desktop.saveFile({ name: `${run.task}-${run.id}.log`, content: text() })}
        />
      </Toolbar>
      <Loaded query={query}>
        {() =>
          none ? (
            <Empty icon={SquareTerminal} title={isLive(run.status) ? 'No output yet' : 'No output'}>
              {!isLive(run.status) && !run.startedAt && 'The job never started.'}
            </Empty>
          ) : (
            <OutputRows key={attempt} lines={lines} words={words} current={matches[place]} />
          )
        }
      </Loaded>
    </section>
  );
}
