/** A whole line of a Java stack trace, other than one that names an exception. */
const FRAMES = /^(?:\t+(?:at .*|\.\.\. \d+ (?:more|common frames omitted))\r*\n)+/gm;
const FOLDED_FRAMES = '\tat ...\n';
const EXCEPTION = /^(?:Exception in thread ".*?" (.+)|((?:[\w$]+\.)+[A-Z][\w$]*(?:: .*)?))$/;

/** Makes one line of each stack trace's frames, so that a deep one does not push its exception out of reach. */
export function foldStackFrames(text: string): string {
  return text.includes('\tat ') ? text.replace(FRAMES, FOLDED_FRAMES) : text;
}

/** The last line that is not blank or, if the text ends in a Java stack trace, its exception and root cause. */
export function failureLineOf(text: string): string {
  const lines = text.trimEnd().split(/[\r\n]+/);
  const last = lines.at(-1) ?? '';
  if (!/^\t+(at |\.\.\. \d+ )/.test(last)) return last.trim();
  const start = lines.findLastIndex((line) => EXCEPTION.test(line));
  const [, uncaught, printed] = EXCEPTION.exec(lines[start] ?? '') ?? [];
  const cause = lines.slice(start + 1).findLast((line) => line.startsWith('Caused by: '));
  const words = [uncaught ?? printed, cause].filter(Boolean).join('. ');
  return words || (lines.findLast((line) => !line.startsWith('\t')) ?? last).trim();
}
