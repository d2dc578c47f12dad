import { counted } from '../../src-main/model/counted.ts';
import { messageAbout, type Run } from '../../src-main/model/runs/run.ts';

export function titleOf({ task, target }: Run): string {
  return target ? `${task} · ${target}` : task;
}

/** Its business date, or the first and last of a counted record's. */
export function datesOf({ businessDate, lastBusinessDate }: Run): string {
  return (lastBusinessDate ?? businessDate) === businessDate
    ? businessDate
    : `${businessDate} to ${lastBusinessDate}`;
}

/** The one line that says most about a run. */
export function remarkOn(run: Run): string {
  const said = messageAbout(run);
  return run.count > 1 ? `${counted(run.count, 'planned time')}. ${said}` : said;
}
