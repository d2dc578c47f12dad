import { EVENT_ID, getScalarValue, parseEvents } from 'js-yaml';
import type { Problem } from '../model/errors.ts';
import { lineFinder } from './source-file.ts';

type Path = Problem['path'];

interface Place {
  line?: number;
  inside: Map<string, Place>;
}

interface OpenCollection {
  place: Place | undefined;
  isMapping: boolean;
  /** How many items, or keys and values, have begun. */
  count: number;
  /** In a mapping, the place that the last key named. */
  keyed?: Place;
}

/**
 * The line of each path in a document that `readYaml` has accepted, in one pass. A path that is absent, or
 * comes from an alias, gets the line of the nearest thing that holds it.
 */
export function linesOf(text: string, paths: Path[]): number[] {
  const root: Place = { inside: new Map() };
  const trails = paths.map((path) => trailTo(root, path));
  const lineAt = lineFinder(text);
  const open: OpenCollection[] = [];
  for (const event of parseEvents(text, {})) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      open.pop();
      continue;
    }
    const parent = open.at(-1);
    let place = parent ? parent.keyed : root;
    if (parent?.isMapping && parent.count % 2 === 0) {
      const wanted = parent.place && event.type === EVENT_ID.SCALAR;
      place = wanted ? parent.place?.inside.get(getScalarValue(text, event)) : undefined;
      parent.keyed = place;
    } else if (parent && !parent.isMapping) {
      place = parent.place?.inside.get(String(parent.count));
    }
    if (parent) parent.count += 1;
    const offset =
      'start' in event ? event.start : 'valueStart' in event ? event.valueStart : event.anchorStart;
    if (place && offset >= 0) place.line ??= lineAt(offset);
    if ('start' in event) open.push({ place, isMapping: event.type === EVENT_ID.MAPPING, count: 0 });
  }
  return trails.map((trail) => trail.findLast((place) => place.line)?.line ?? 1);
}

function trailTo(root: Place, path: Path): Place[] {
  let place = root;
  const trail = [root];
  for (const key of path.map(String)) {
    const next = place.inside.get(key) ?? { inside: new Map() };
    place.inside.set(key, next);
    place = next;
    trail.push(next);
  }
  return trail;
}
