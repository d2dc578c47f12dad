import { BelfryError } from '../../model/errors.ts';
import type { Run } from '../../model/runs/run.ts';
import { lastOfEachDate, MOST_DATES } from '../../schedule/business-dates.ts';
import { compileSchedule } from '../../schedule/compile-schedule.ts';
import type { Database } from '../../store/database.ts';
import { readCalendar } from '../../store/holidays/calendar.ts';
import type { RecordDate } from '../../store/runs/change-runs.ts';
import { findDefinition } from '../../store/tasks/revisions.ts';

/** The business dates that a run stands for, oldest first. Only a counted record has several. */
export async function datesOfRun(db: Database, run: Run): Promise<RecordDate[]> {
  const { businessDate, lastBusinessDate, lastPlannedAt } = run;
  const first = { businessDate, nominalAt: Date.parse(run.nominalAt) };
  if (!lastBusinessDate || !lastPlannedAt || lastBusinessDate === businessDate) return [first];
  const [definition, { calendars }] = await Promise.all([
    findDefinition(db, run.taskId, run.revision),
    readCalendar(db),
  ]);
  const [firstMs, lastMs] = [Date.parse(run.plannedAt), Date.parse(lastPlannedAt)];
  const planned = definition?.schedule
    ? lastOfEachDate(compileSchedule(definition.schedule, calendars), firstMs, lastMs, MOST_DATES)
    : [];
  // The record vouches for its ends, whatever has become of the schedule or the holidays since.
  const known = [first, { businessDate: lastBusinessDate, nominalAt: lastMs }, ...planned];
  const byDate = new Map(known.map((date) => [date.businessDate, date.nominalAt]));
  return [...byDate]
    .filter(([date]) => date >= businessDate && date <= lastBusinessDate)
    .sort(([one], [other]) => one.localeCompare(other))
    .map(([date, nominalAt]) => ({ businessDate: date, nominalAt }));
}

export function pickDates(all: RecordDate[], wanted: string[], runId: number): RecordDate[] {
  const known = all.map(({ businessDate }) => businessDate);
  const stranger = wanted.find((date) => !known.includes(date));
  if (stranger) {
    const dates =
      known.length > 10 ? `${known[0]} to ${known.at(-1)}, on its planned days` : known.join(', ');
    throw new BelfryError('input', `Run ${runId} was not for ${stranger}. It was for ${dates}.`);
  }
  return all.filter(({ businessDate }) => wanted.includes(businessDate));
}
