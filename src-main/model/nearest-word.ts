import { distance } from 'fastest-levenshtein';

const LONGEST_WORD = 200;

/** The known word that `word` is most likely a slip for, if any is close. */
function nearestWord(word: string, known: readonly string[]): string | undefined {
  const typed = word.slice(0, LONGEST_WORD).toLowerCase();
  let nearest: string | undefined;
  let least = Math.max(2, Math.floor(typed.length / 3)) + 1;
  for (const candidate of known) {
    const apart = distance(typed, candidate.toLowerCase());
    if (apart < least && apart < candidate.length) [nearest, least] = [candidate, apart];
  }
  return nearest;
}

/** ` Did you mean "every"?`, or nothing. */
export function didYouMean(word: string, known: readonly string[]): string {
  const nearest = nearestWord(word, known);
  return nearest === undefined ? '' : ` Did you mean "${nearest}"?`;
}
