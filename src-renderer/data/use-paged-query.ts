import { useRef, useState } from 'react';
import { type Query, type QueryOptions, useQuery } from './use-query.ts';

export interface Page<Row, Cursor> {
  rows: Row[];
  /** Where the next page starts. The last page has none. */
  next?: Cursor | null;
}

export interface PagedQuery<Row> extends Query<Row[]> {
  rows: Row[];
  hasMore: boolean;
  loadMore(): void;
  /** Reads the list to its end, once. What lies beyond the loaded pages is not shown, or kept up to date. */
  readAll(): Promise<Row[]>;
  /** What the last `readAll` found. */
  whole: Row[];
}

const NO_ROWS: never[] = [];
const LARGE_PAGE = 5000;

/** A list that grows by a page as it is scrolled. A refresh reads again the pages that are loaded. */
export function usePagedQuery<Row, Cursor = string>(
  askPage: (after: Cursor | undefined, limit?: number) => Promise<Page<Row, Cursor>>,
  inputs: unknown[],
  options?: QueryOptions,
): PagedQuery<Row> {
  const key = JSON.stringify(inputs);
  const loaded = useRef({ key, pages: [] as Page<Row, Cursor>[], wantsMore: false });
  if (loaded.current.key !== key) loaded.current = { key, pages: [], wantsMore: false };
  const [whole, setWhole] = useState({ key, rows: NO_ROWS as Row[] });

  const query = useQuery(
    async () => {
      const list = loaded.current;
      const count = list.wantsMore ? list.pages.length + 1 : Math.max(1, list.pages.length);
      const pages = list.wantsMore ? [...list.pages] : [];
      list.wantsMore = false;
      do pages.push(await askPage(pages.at(-1)?.next ?? undefined));
      while (pages.length < count && isFollowed(pages.at(-1)));
      list.pages = pages;
      return { rows: pages.flatMap((page) => page.rows), hasMore: isFollowed(pages.at(-1)) };
    },
    inputs,
    options,
  );

  return {
    ...query,
    data: query.data?.rows,
    rows: query.data?.rows ?? NO_ROWS,
    hasMore: query.data?.hasMore ?? false,
    loadMore(): void {
      if (!isFollowed(loaded.current.pages.at(-1))) return;
      loaded.current.wantsMore = true;
      query.reload();
    },
    whole: whole.key === key && query.data?.hasMore ? whole.rows : NO_ROWS,
    async readAll(): Promise<Row[]> {
      const pages: Page<Row, Cursor>[] = [];
      do pages.push(await askPage(pages.at(-1)?.next ?? undefined, LARGE_PAGE));
      while (isFollowed(pages.at(-1)));
      // The filter has changed meanwhile, and these are not its rows.
      if (loaded.current.key !== key) return [];
      const rows = pages.flatMap((page) => page.rows);
      setWhole({ key, rows });
      return rows;
    },
  };
}

/** The chosen rows of a list, including those beyond its loaded pages. One that has left the list is left out. */
export function chosenRows<Row, Key>(
  { rows, whole }: PagedQuery<Row>,
  keyOf: (row: Row) => Key,
  keys: readonly Key[],
): Row[] {
  const [chosen, loaded] = [new Set(keys), new Set(rows.map(keyOf))];
  const beyond = whole.slice(whole.findLastIndex((row) => loaded.has(keyOf(row))) + 1);
  return [...rows, ...beyond].filter((row) => chosen.has(keyOf(row)));
}

function isFollowed(page: Page<unknown, unknown> | undefined): boolean {
  return page?.next !== undefined && page.next !== null;
}
