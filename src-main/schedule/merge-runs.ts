import type { Occurrence, Times } from './timetable.ts';

interface Lane<Source> {
  source: Source;
  run: Occurrence;
  rest: Iterator<Occurrence>;
}

/** Moves the lane at `index` down a binary heap whose top is the earliest. */
function sink<Source>(heap: Lane<Source>[], index: number): void {
  const lane = heap[index];
  const atOf = (place: number): number => heap[place]?.run.at ?? Infinity;
  for (let place = index; lane; ) {
    const child = 2 * place + (atOf(2 * place + 2) < atOf(2 * place + 1) ? 2 : 1);
    const earlier = heap[child];
    if (!earlier || earlier.run.at >= lane.run.at) {
      heap[place] = lane;
      return;
    }
    heap[place] = earlier;
    place = child;
  }
}

/** The runs of many timetables, an instant at a time. Memory does not depend on the length of the range. */
export function* mergeRuns<Source extends { timetable: Times }>(
  sources: readonly Source[],
  fromMs: number,
  untilMs: number,
): Generator<{ source: Source; run: Occurrence }[]> {
  const heap = sources
    .flatMap((source): Lane<Source>[] => {
      const rest = source.timetable.between(fromMs, untilMs)[Symbol.iterator]();
      const first = rest.next();
      return first.done ? [] : [{ source, run: first.value, rest }];
    })
    .sort((one, other) => one.run.at - other.run.at);
  for (let top = heap[0]; top; ) {
    const { at } = top.run;
    const together: { source: Source; run: Occurrence }[] = [];
    for (; top?.run.at === at; top = heap[0]) {
      together.push({ source: top.source, run: top.run });
      const following = top.rest.next();
      if (following.done) {
        const last = heap.pop();
        if (last && last !== top) heap[0] = last;
      } else top.run = following.value;
      sink(heap, 0);
    }
    yield together;
  }
}
