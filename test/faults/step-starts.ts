// What started in a flow run, judged by the jobs' own evidence and the operator's own notes.
import { named, type Start } from './evidence.ts';
import type { Part } from './flow-workload.ts';
import type { Pass } from './passes.ts';

type Outcome = 'done' | 'failed' | 'skipped';

const MARKED = { 'mark done': 'done', 'mark lost': 'failed' } as const;
const UNFINISHED = { missed: 'failed', killed: 'failed', skipped: 'skipped' } as const;

/** How one target's runs had ended by then. A lost one has not, until it is marked. */
function outcomesBy(
  time: number,
  { starts, mends, records }: Pass,
  { task }: Part,
  target: string,
): Outcome[] {
  const isOwn = (each: { task: string; target: string }) => each.task === task && each.target === target;
  return [
    ...starts.filter(isOwn).flatMap(({ end }) => (end && end.at <= time ? [end.ok ? 'done' : 'failed'] : [])),
    ...mends.filter(isOwn).flatMap(({ action, sent }) => (sent <= time && MARKED[action]) || []),
    // Only history can tell that a run was missed, killed with its Doer, or passed over.
    ...records.filter(isOwn).flatMap(({ status }) => UNFINISHED[status] ?? []),
  ];
}

function wasMet(time: number, pass: Pass, { part, on }: Part['needs'][number]): boolean {
  const outcomes = part.targets.map((target) => outcomesBy(time, pass, part, target));
  if (on === 'done') return outcomes.every((each) => each.includes('done'));
  const hasEnded = outcomes.every((each) => each.length > 0);
  if (on === 'failed') return hasEnded && outcomes.flat().includes('failed');
  return hasEnded || wasBlockedForGood(time, pass, part);
}

/** Something above it had failed, and nothing above it could still run. */
function wasBlockedForGood(time: number, pass: Pass, { needs }: Part): boolean {
  return (
    needs.every(({ part }) => wasMet(time, pass, { part, on: 'ended' })) &&
    needs.some(
      ({ part }) => wasMet(time, pass, { part, on: 'failed' }) || wasBlockedForGood(time, pass, part),
    )
  );
}

/** A step that is repeated with a rerun above it needs that rerun, whatever had ended before. */
function overtookRerun(start: Start, { mends, starts, records }: Pass): boolean {
  const recordOf = (runId: number) => records.find(({ id }) => id === runId);
  return mends.some(({ rerunId, repeats }) => {
    if (!rerunId || rerunId > start.runId || !repeats.includes(start.task)) return false;
    if (recordOf(start.runId)?.trigger === 'rerun' || recordOf(rerunId)?.wasLost) return false;
    return !starts.some(({ runId, end }) => runId === rerunId && end && end.at <= start.startedAt);
  });
}

export function findStartsBeforeNeeds(pass: Pass): string[] {
  return pass.starts.flatMap((start) => {
    const { needs } = pass.flow.parts.find(({ task }) => task === start.task) as Part;
    const unmet = needs.filter((need) => !wasMet(start.startedAt, pass, need));
    return [
      ...unmet.map(
        ({ part, on }) => `${named(start)} started before ${part.task} was ${on}, in ${pass.label}`,
      ),
      ...(overtookRerun(start, pass) ? [`${named(start)} overtook a rerun above it, in ${pass.label}`] : []),
    ];
  });
}

/** Each start of a target but its first takes a rerun of it, or one above it whose preview listed it. */
export function findUnaskedRepeats({ starts, mends, label }: Pass): string[] {
  return starts.flatMap((start, index) => {
    const isSame = ({ task, target }) => task === start.task && target === start.target;
    const asked = mends.filter(
      (mend) =>
        mend.action === 'rerun' &&
        mend.sent <= start.startedAt &&
        (isSame(mend) || mend.repeats.includes(start.task)),
    );
    const earlier = starts.slice(0, index).filter(isSame);
    return earlier.length > asked.length ? [`${named(start)} started again unasked, in ${label}`] : [];
  });
}
