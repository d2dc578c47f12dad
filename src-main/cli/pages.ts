const PAGE_SIZE = 2000;

/** The pages of a list operation, up to `limit` rows in all. A limit of 0 is none. */
export async function* pagesOf<Row, Key>(
  limit: number,
  ask: (page: { after: Key | undefined; limit: number }) => Promise<{ rows: Row[]; next?: Key }>,
): AsyncGenerator<Row[]> {
  let after: Key | undefined;
  for (let left = limit || Number.POSITIVE_INFINITY; left > 0; ) {
    const { rows, next } = await ask({ after, limit: Math.min(left, PAGE_SIZE) });
    yield rows;
    if (next === undefined) return;
    after = next;
    left -= rows.length;
  }
}
