import { counted } from '../../src-main/model/counted.ts';
import { messageAbout, type Run } from '../../src-main/model/runs/run.ts';

export function titleOf({ task, target }: Run): string {
  return target ? `${task} · ${target}` : task;
}

/** Null unless it is a counted record that stands for several business dates. */
export function lastDateOf({ businessDate, lastBusinessDate }: Run): string | null {
  return lastBusinessDate === businessDate ? null : lastBusinessDate;
}

/** The one line that says most about a run. */
export function remarkOn(run: Run): string {
  const said = messageAbout(run);
  return run.count > 1 ? `${counted(run.count, 'planned time')}. ${said}` : said;
}
