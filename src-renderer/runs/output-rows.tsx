import { type ReactNode, useCallback, useLayoutEffect, useRef, useState } from 'react';
import type { OutputLines, Span } from './output-lines.ts';

const ROW_HEIGHT = 19;
const PADDING = 8;
const MATCH_MARGIN = 80;
/** Browsers cap an element's height. Past this, a pixel of scrolling stands for more than a pixel of text. */
const TALLEST = 8_000_000;

interface OutputRowsProps {
  lines: OutputLines;
  words: string;
  /** The row to bring into view. */
  current: number | undefined;
}

/** Draws the rows in view. It follows the end until the person scrolls away from it. */
export function OutputRows({ lines, words, current }: OutputRowsProps): ReactNode {
  const viewport = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const [{ scrollTop, height }, setPlace] = useState({ scrollTop: 0, height: 0 });
  const count = lines.rows.length;
  const fullHeight = count * ROW_HEIGHT + 2 * PADDING;
  const drawnHeight = Math.min(fullHeight, TALLEST);
  const scale = fullHeight > TALLEST ? (fullHeight - height) / (TALLEST - height) : 1;

  function measure(): void {
    const element = viewport.current;
    if (element) setPlace({ scrollTop: element.scrollTop, height: element.clientHeight });
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: it watches one element for as long as that lives
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (viewport.current) observer.observe(viewport.current);
    return () => observer.disconnect();
  }, []);

  // biome-ignore lint/correctness/useExhaustiveDependencies: new rows and a new height both move the end
  useLayoutEffect(() => {
    if (following.current) viewport.current?.scrollTo({ top: drawnHeight });
    measure();
  }, [count, height]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new match moves the view
  useLayoutEffect(() => {
    if (current === undefined) return;
    following.current = false;
    viewport.current?.scrollTo({ top: (current * ROW_HEIGHT - height / 2) / scale });
    measure();
  }, [current]);

  // A match may lie beyond the right edge.
  const showMatch = useCallback((row: HTMLElement | null): void => {
    const [mark, element] = [row?.querySelector('mark'), viewport.current];
    if (mark && element)
      element.scrollLeft = mark.offsetLeft + mark.offsetWidth + MATCH_MARGIN - element.clientWidth;
  }, []);

  const textTop = scrollTop * scale;
  const first = Math.max(0, Math.floor(textTop / ROW_HEIGHT) - 20);
  const end = Math.min(count, Math.ceil((textTop + height) / ROW_HEIGHT) + 20);
  const gutter = `${count}`.length + 3;
  return (
    <div
      ref={viewport}
      className="output mono"
      role="log"
      aria-label="Output"
      aria-live="off"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the keyboard
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop: top, scrollHeight, clientHeight } }) => {
        following.current = scrollHeight - top - clientHeight < ROW_HEIGHT;
        measure();
      }}
    >
      <div style={{ height: drawnHeight, minWidth: `${lines.widest + gutter + 4}ch` }}>
        <div
          style={{ top: PADDING + first * ROW_HEIGHT - textTop + scrollTop, lineHeight: `${ROW_HEIGHT}px` }}
        >
          {Array.from({ length: Math.max(0, end - first) }, (_none, at) => first + at).map((row) => (
            <div
              key={row}
              ref={row === current ? showMatch : undefined}
              className={lines.gaps.has(row) ? 'gap' : undefined}
              data-current={row === current || undefined}
            >
              <span className="line-number" data-number={row + 1} style={{ width: `${gutter}ch` }} />
              {lines.spans(row).map((span, at) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: spans have no other identity
                <Marked key={at} {...span} words={words} />
              ))}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

function Marked({ text, classes, words }: Span & { words: string }): ReactNode {
  const parts: ReactNode[] = [];
  const [lowered, wanted] = [text.toLowerCase(), words.toLowerCase()];
  let from = 0;
  for (let at = wanted ? lowered.indexOf(wanted) : -1; at >= 0; at = lowered.indexOf(wanted, from)) {
    parts.push(text.slice(from, at), <mark key={at}>{text.slice(at, at + wanted.length)}</mark>);
    from = at + wanted.length;
  }
  return (
    <span className={classes || undefined}>
      {parts}
      {text.slice(from)}
    </span>
  );
}
