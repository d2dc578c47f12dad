import { type RefObject, useLayoutEffect, useRef, useState } from 'react';
import type { RowKey } from './table-cursor.ts';

export function useWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(Number.POSITIVE_INFINITY);
  useLayoutEffect(() => {
    const watched = element.current;
    if (!watched) return;
    setWidth(watched.offsetWidth);
    const observer = new ResizeObserver(() => setWidth(watched.offsetWidth));
    observer.observe(watched);
    return () => observer.disconnect();
  }, [element]);
  return width;
}

/** Keeps the top row in view where it is when rows arrive above it. At the very top, new rows show. */
export function useScrollAnchor(
  viewport: RefObject<HTMLElement | null>,
  keys: RowKey[],
  heightAt: (index: number) => number,
): void {
  const drawn = useRef(new Map<RowKey, number>());
  // biome-ignore lint/correctness/useExhaustiveDependencies: heights change only with the rows
  useLayoutEffect(() => {
    const before = drawn.current;
    const tops = new Map<RowKey, number>();
    let top = 0;
    keys.forEach((key, index) => {
      tops.set(key, top);
      top += heightAt(index);
    });
    drawn.current = tops;
    const element = viewport.current;
    if (!element?.scrollTop) return;
    const { scrollTop } = element;
    for (const [key, was] of before) {
      const now = tops.get(key);
      if (was < scrollTop || now === undefined) continue;
      if (now !== was) element.scrollTop = scrollTop + now - was;
      return;
    }
  }, [keys, viewport]);
}
