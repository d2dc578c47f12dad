import { joinSummaries, type Summary, type Times } from './timetable.ts';

/** The instants with `fromMs <= at < untilMs`. */
export type Span = readonly [fromMs: number, untilMs: number];

/** The times that fall in none of `spans`, which are in the order of their starts. */
export function timesOutside(times: Times, spans: readonly Span[]): Times {
  function* gaps(fromMs: number, untilMs: number): Iterable<Span> {
    let from = fromMs;
    for (const [start, end] of spans) {
      if (start >= untilMs) break;
      if (start > from) yield [from, start];
      from = Math.max(from, end);
    }
    if (from < untilMs) yield [from, untilMs];
  }
  return {
    next(afterMs) {
      let run = times.next(afterMs);
      for (const [start, end] of spans) if (run && run.at >= start && run.at < end) run = times.next(end - 1);
      return run;
    },
    *between(fromMs, untilMs) {
      for (const [from, until] of gaps(fromMs, untilMs)) yield* times.between(from, until);
    },
    summarize(afterMs, throughMs) {
      let summary: Summary | undefined;
      for (const [from, until] of gaps(Math.floor(afterMs) + 1, Math.floor(throughMs) + 1))
        summary = joinSummaries(summary, times.summarize(from - 1, until - 1));
      return summary;
    },
  };
}
