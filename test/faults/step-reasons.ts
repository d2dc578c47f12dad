// What Belfry says of each step once nothing more happens. History must bear out the steps that ran,
// as the jobs' evidence must bear out history. Those then bear out the steps beneath them.
import type { Step } from '../../src-main/model/flows/flow-run.ts';
import type { Part } from './flow-workload.ts';
import type { HistoryRecord } from './history.ts';
import type { Pass } from './passes.ts';

type Need = Part['needs'][number];

/** The words that a reason may have for a step that is awaited, by that step's code or else its status. */
const WORDS = {
  error: 'failed',
  missed: 'never started',
  lost: 'is lost',
  'passed-over': 'was passed over',
  superseded: 'a later pass made up for',
  suspended: 'is suspended',
  blocked: 'is blocked',
  waiting: 'is waiting',
};

const stepOf = ({ shown }: Pass, { task }: Part) => shown.steps.find((step) => step.task === task) as Step;

function isAtRest(pass: Pass, part: Part): boolean {
  const { status, code } = stepOf(pass, part);
  if (status === 'blocked') return part.needs.every((need) => isAtRest(pass, need.part));
  return ['done', 'failed', 'skipped'].includes(status) && code !== 'lost';
}

function isMet(pass: Pass, { part, on }: Need): boolean {
  if (on === 'ended') return isAtRest(pass, part);
  const { status, code } = stepOf(pass, part);
  return on === 'done' ? status === 'done' : code === 'error' || code === 'missed';
}

/** `done`, or the code that a run gives its step. */
function endingOf({ status, cause }: HistoryRecord): string {
  if ((status === 'lost' && cause === 'person') || (status === 'killed' && cause === 'doer-died'))
    return 'error';
  return status === 'skipped' && ['overlap', 'replaced'].includes(cause ?? '') ? 'passed-over' : status;
}

const neverStarted = (record: HistoryRecord) => ['passed-over', 'missed'].includes(endingOf(record));

function endingsOf({ records }: Pass, { task, targets }: Part): (string | undefined)[] {
  return targets.map((target) => {
    const all = records.filter((record) => record.task === task && record.target === target);
    // A repeat from above makes the runs before it count for nothing.
    const own = all.slice(
      Math.max(
        all.findLastIndex(({ trigger }) => trigger === 'dependency'),
        0,
      ),
    );
    const last = own.find(({ status }) => status === 'done') ?? own.at(-1);
    return last && endingOf(last);
  });
}

function isWaitTrue(pass: Pass, part: Part, reason: string): boolean {
  const { flow, records } = pass;
  const own = records.find(({ task }) => flow.isNamed && task === flow.name);
  const truths =
    own && (neverStarted(own) || own.status === 'suspended')
      ? [`${flow.name} ${WORDS[endingOf(own)]}`]
      : part.needs
          .filter((need) => !isMet(pass, need))
          .map((need) => stepOf(pass, need.part))
          .map(({ task, code, status }) => `${task} ${WORDS[code ?? ''] ?? WORDS[status]}`);
  const claims = [...reason.matchAll(/"([^"]+)" for [^,]+, which ([a-z ]+)/g)];
  return claims.length > 0 && claims.every(([, task, words]) => truths.includes(`${task} ${words}`));
}

function isTrue(pass: Pass, part: Part, later: Pass[]): boolean {
  const { status, code, reason } = stepOf(pass, part);
  if (status === 'done') return endingsOf(pass, part).every((ending) => ending === 'done');
  if (!reason) return false;
  if (['waiting', 'blocked'].includes(status) && code !== 'suspended') return isWaitTrue(pass, part, reason);
  if (code === 'not-taken')
    return part.needs.some((need) => need.on === 'failed' && stepOf(pass, need.part).status === 'done');
  // A pass that never started stands for the last that did not.
  if (code === 'superseded')
    return later.some(({ shown, records }) => shown.status === 'done' || records.some(neverStarted));
  return code !== null && endingsOf(pass, part).includes(code);
}

export function findUntrueSteps(pass: Pass, all: Pass[]): string[] {
  const { id, businessDate } = pass.shown;
  const later = all.filter(
    ({ flow, shown }) =>
      flow === pass.flow && shown.businessDate === businessDate && Number(shown.id) > Number(id),
  );
  return pass.flow.parts
    .filter((part) => !isTrue(pass, part, later))
    .map((part) => stepOf(pass, part))
    .map(({ task, status, reason }) => `${task} is ${status}, in ${pass.label}: ${reason}`);
}
