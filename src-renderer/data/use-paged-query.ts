import { useRef } from 'react';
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
}

const NO_ROWS: never[] = [];

/** A list that grows by a page as it is scrolled. A refresh reads again the pages that are loaded. */
export function usePagedQuery<Row, Cursor = string>(
  askPage: (after: Cursor | undefined) => Promise<Page<Row, Cursor>>,
  inputs: unknown[],
  options?: QueryOptions,
): PagedQuery<Row> {
  const key = JSON.stringify(inputs);
  const loaded = useRef({ key, pages: [] as Page<Row, Cursor>[], wantsMore: false });
  if (loaded.current.key !== key) loaded.current = { key, pages: [], wantsMore: false };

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
  };
}

function isFollowed(page: Page<unknown, unknown> | undefined): boolean {
  return page?.next !== undefined && page.next !== null;
}
