/** A progress bar redraws its line after a carriage return. Those at the line's end wipe nothing. */
export function lastDrawn(line: string): string {
  let end = line.length;
  while (line[end - 1] === '\r') end--;
  return line.slice(line.lastIndexOf('\r', end - 1) + 1, end);
}
