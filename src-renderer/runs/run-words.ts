import type { Run } from '../../src-main/model/run.ts';

export function titleOf({ task, target }: Run): string {
  return target ? `${task} · ${target}` : task;
}

/** The one line that says most about a run. */
export function remarkOn({ message, report, count }: Run): string {
  const said = message ?? report?.comment ?? report?.progress?.text ?? '';
  return count > 1 ? `${count.toLocaleString('en')} planned times. ${said}` : said;
}
