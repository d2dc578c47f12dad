import type { Occurrence, Times } from './timetable.ts';

export interface SourcedRun<Source> {
  source: Source;
  run: Occurrence;
}

interface Batch<Source> {
  runs: SourcedRun<Source>[];
  /** For each source, an instant before which it has no further run. */
  quietUntil: Float64Array;
}

const FIRST_SPAN_MS = 60_000;
const LEAST_BATCH_SIZE = 20_000;

/** The runs before `endMs`, unless there are more than `most`. */
function batchOf<Source extends { timetable: Times }>(
  sources: readonly Source[],
  earlier: Float64Array,
  [endMs, untilMs]: [number, number],
  most: number,
): Batch<Source> | undefined {
  const batch: Batch<Source> = { runs: [], quietUntil: earlier.slice() };
  const fits = sources.every((source, index) => {
    const fromMs = earlier[index] ?? untilMs;
    if (fromMs >= endMs) return true;
    batch.quietUntil[index] = untilMs;
    for (const run of source.timetable.between(fromMs, untilMs)) {
      if (run.at >= endMs) {
        batch.quietUntil[index] = run.at;
        break;
      }
      if (batch.runs.push({ source, run }) > most) return false;
    }
    return true;
  });
  return fits ? batch : undefined;
}

/**
 * The runs of many timetables, an instant at a time. It sorts a span of time at once, and fits the span to a
 * bounded number of runs, so memory does not depend on the length of the range.
 */
export function* mergeRuns<Source extends { timetable: Times }>(
  sources: readonly Source[],
  fromMs: number,
  untilMs: number,
): Generator<SourcedRun<Source>[]> {
  const most = Math.max(LEAST_BATCH_SIZE, 10 * sources.length);
  let quietUntil: Float64Array = new Float64Array(sources.length).fill(fromMs);
  for (let spanMs = FIRST_SPAN_MS; ; ) {
    const startMs = quietUntil.reduce((one, other) => Math.min(one, other), untilMs);
    if (startMs >= untilMs) return;
    const batch = batchOf(sources, quietUntil, [Math.min(startMs + spanMs, untilMs), untilMs], most);
    if (!batch) {
      spanMs = Math.ceil(spanMs / 4);
      continue;
    }
    quietUntil = batch.quietUntil;
    if (batch.runs.length < most * 0.4) spanMs = Math.min(spanMs * 2, untilMs - fromMs);
    const runs = batch.runs.sort((one, other) => one.run.at - other.run.at);
    for (let first = 0, end = 1; first < runs.length; end++) {
      if (runs[end]?.run.at === runs[first]?.run.at) continue;
      yield runs.slice(first, end);
      first = end;
    }
  }
}
