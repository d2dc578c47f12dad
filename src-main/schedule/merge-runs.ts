import type { Occurrence, Times } from './timetable.ts';

export interface SourcedRun<Source> {
  source: Source;
  run: Occurrence;
}

interface Batch<Source> {
  runs: Occurrence[];
  /** The source of each run. */
  sources: Source[];
  /** For each source, an instant before which it has no further run. */
  quietUntil: Float64Array;
}

const FIRST_SPAN_MS = 60_000;
const LEAST_BATCH_SIZE = 20_000;
/** Up to this, batches grow fast enough that each visit to a timetable yields many runs. */
const MOST_BATCH_SIZE = 400_000;

/** The runs before `endMs`, unless there are more than `most`. */
function batchOf<Source extends { timetable: Times }>(
  sources: readonly Source[],
  earlier: Float64Array,
  [endMs, untilMs]: [number, number],
  most: number,
): Batch<Source> | undefined {
  const batch: Batch<Source> = { runs: [], sources: [], quietUntil: earlier.slice() };
  const fits = sources.every((source, index) => {
    const fromMs = earlier[index] ?? untilMs;
    if (fromMs >= endMs) return true;
    batch.quietUntil[index] = untilMs;
    for (const run of source.timetable.between(fromMs, untilMs)) {
      if (run.at >= endMs) {
        batch.quietUntil[index] = run.at;
        break;
      }
      batch.sources.push(source);
      if (batch.runs.push(run) > most) return false;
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
  const most = Math.max(
    LEAST_BATCH_SIZE,
    Math.min(40 * sources.length, MOST_BATCH_SIZE),
    10 * sources.length,
  );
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
    if (batch.runs.length < most * 0.4)
      spanMs = Math.min(spanMs * 2, Math.floor(Number.MAX_SAFE_INTEGER / most) - 1);
    yield* byInstant(batch, Math.floor(startMs));
  }
}

/** Sorts numbers that hold a run's time and its place, since comparing many scattered objects is slow. */
function* byInstant<Source>(
  { runs, sources }: Batch<Source>,
  startMs: number,
): Generator<SourcedRun<Source>[]> {
  const keys = new Float64Array(runs.length).map(
    (_, place) => ((runs[place] as Occurrence).at - startMs) * runs.length + place,
  );
  let together: SourcedRun<Source>[] = [];
  for (const key of keys.sort()) {
    const place = key % runs.length;
    const run = runs[place] as Occurrence;
    if (together[0] && together[0].run.at !== run.at) {
      yield together;
      together = [];
    }
    together.push({ source: sources[place] as Source, run });
  }
  if (together.length > 0) yield together;
}
