const MARKER = '::belfry ';
const LONGEST_LINE = 4096;

/** Takes `::belfry` lines out of a stream of bytes. One that `obey` turns down stays in it. */
export class ReportLines {
  private readonly obey: (line: string) => boolean;
  /** An unfinished line that may turn out to be one. */
  private held = '';
  private atLineStart = true;

  constructor(obey: (line: string) => boolean) {
    this.obey = obey;
  }

  push(piece: string, isLast = false): string {
    const text = this.held + piece;
    const lastLine = text.lastIndexOf('\n') + 1;
    const startsLine = (at: number): boolean => (at === 0 ? this.atLineStart : text[at - 1] === '\n');
    const mayBeOne =
      startsLine(lastLine) &&
      text.length - lastLine <= LONGEST_LINE &&
      MARKER.startsWith(text.slice(lastLine, lastLine + MARKER.length));
    const cut = mayBeOne && !isLast ? lastLine : text.length;

    let shown = '';
    let position = 0;
    for (let at = text.indexOf(MARKER); at >= 0 && at < cut; at = text.indexOf(MARKER, at + 1)) {
      if (!startsLine(at)) continue;
      const end = at < lastLine ? text.indexOf('\n', at) : text.length;
      if (end - at > LONGEST_LINE || !this.obey(text.slice(at + MARKER.length, end))) continue;
      shown += text.slice(position, at);
      position = Math.min(end + 1, cut);
    }
    this.held = text.slice(cut);
    this.atLineStart = mayBeOne;
    return shown + text.slice(position, cut);
  }
}
