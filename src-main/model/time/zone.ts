import { remembered } from '../remembered.ts';
import { DAY_MS, type Day } from './day.ts';

const OFFSET = /GMT(?:([+\-−])(\d\d):(\d\d)(?::(\d\d))?)?$/;

/**
 * A time zone's offsets, cached because asking `Intl` costs microseconds. A "wall" time is a clock reading,
 * held as the milliseconds that it would be in UTC. Clocks are taken to change at most once in two days.
 */
export class Zone {
  readonly name: string;
  private readonly format: Intl.DateTimeFormat;
  private readonly offsetAtMidnight = remembered(20_000, (day: Day) => this.askOffset(day * DAY_MS));
  private readonly changeDuring = remembered(1000, (day: Day) => this.findChange(day));

  constructor(name: string) {
    this.name = name;
    this.format = new Intl.DateTimeFormat('en-US', {
      timeZone: name,
      year: 'numeric',
      timeZoneName: 'longOffset',
    });
  }

  offsetAt(ms: number): number {
    const day = Math.floor(ms / DAY_MS);
    const [early, late] = [this.offsetAtMidnight(day), this.offsetAtMidnight(day + 1)];
    return early === late || ms < this.changeDuring(day) ? early : late;
  }

  wallAt(ms: number): number {
    return ms + this.offsetAt(ms);
  }

  dayAt(ms: number): Day {
    return Math.floor(this.wallAt(ms) / DAY_MS);
  }

  /** The offset that holds all through a local day, unless clocks change on or near it. */
  steadyOffset(day: Day): number | undefined {
    const offset = this.offsetAtMidnight(day - 1);
    return offset === this.offsetAtMidnight(day + 2) ? offset : undefined;
  }

  /** Every instant at which clocks read `wall`: none in a skipped hour, two in a repeated one. */
  instantsAt(wall: number): number[] {
    const [early, late] = [this.offsetAt(wall - DAY_MS), this.offsetAt(wall + DAY_MS)];
    if (early === late) return [wall - early];
    return [wall - early, wall - late].filter((ms) => this.wallAt(ms) === wall);
  }

  /** The first instant at which clocks read `wall`; for a reading that they skip, the instant of the change. */
  instantAt(wall: number): number {
    return this.instantsAt(wall)[0] ?? this.changeBetween(wall - DAY_MS, wall + DAY_MS) ?? wall;
  }

  startOf(day: Day): number {
    return this.instantAt(day * DAY_MS);
  }

  /** The first clock change in `(afterMs, throughMs]`. */
  changeBetween(afterMs: number, throughMs: number): number | undefined {
    for (let day = Math.floor(afterMs / DAY_MS); day * DAY_MS < throughMs; day++) {
      if (this.offsetAtMidnight(day) === this.offsetAtMidnight(day + 1)) continue;
      const change = this.changeDuring(day);
      if (change > afterMs && change <= throughMs) return change;
    }
    return undefined;
  }

  private findChange(day: Day): number {
    const early = this.offsetAtMidnight(day);
    let [before, after] = [day * DAY_MS, (day + 1) * DAY_MS];
    while (after - before > 1) {
      const middle = Math.floor((before + after) / 2);
      if (this.askOffset(middle) === early) before = middle;
      else after = middle;
    }
    return after;
  }

  private askOffset(ms: number): number {
    const [, sign, hours = 0, minutes = 0, seconds = 0] = OFFSET.exec(this.format.format(ms)) ?? [];
    const size = ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
    return sign === undefined || sign === '+' ? size : -size;
  }
}

/** Throws a `RangeError` for a name that this machine's zone data lacks. */
export const zoneNamed = remembered(1000, (name: string) => new Zone(name));
