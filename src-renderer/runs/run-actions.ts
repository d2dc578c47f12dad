import { Ban, CircleCheck, CircleHelp, type LucideIcon, RotateCw } from 'lucide-react';
import { isLive, type Run } from '../../src-main/model/runs/run.ts';
import { api } from '../data/api.ts';
import { navigate } from '../navigation/navigation.ts';
import { confirm, prompt } from '../parts/confirm.tsx';
import type { MenuItem } from '../parts/menu.tsx';
import { toast } from '../parts/toast.tsx';
import { titleOf } from './run-words.ts';

export async function latestRerunOf({ id }: Run): Promise<Run | undefined> {
  return (await api.runs.list({ rerunOf: id, system: true, limit: 1 })).rows[0];
}

/** Whether a rerun has done the work, or is about to. */
export function standsIn(again: Run | undefined): again is Run {
  return again !== undefined && (again.status === 'done' || isLive(again.status));
}

/** Starts the run again for its business date, and gives the new run's id. Nothing if the person thinks better of it. */
export async function rerun(run: Run, fromMember?: number): Promise<number | undefined> {
  const again = await latestRerunOf(run);
  const risk = standsIn(again)
    ? `${again.requestedBy} has already run it again, as run ${again.id}, which is ${again.status}.`
    : {
        done: 'This run ended well. Its job will do the same work again.',
        lost: 'A lost job may have done its work, or may still be running. Check before you start it again.',
      }[run.status as string];
  if (risk && !(await confirm({ title: `Rerun ${titleOf(run)}?`, body: risk, action: 'Rerun' })))
    return undefined;
  return (await api.runs.rerun({ id: run.id, fromMember })).run.id;
}

async function rerunFromList(run: Run): Promise<void> {
  const id = await rerun(run);
  if (id === undefined) return;
  toast(`${titleOf(run)} was asked to run again.`, {
    action: { label: 'Watch', onPress: () => navigate({ screen: 'run', id }) },
  });
}

async function kill(run: Run): Promise<void> {
  const body =
    run.status === 'waiting'
      ? 'It has not started, and will not.'
      : 'Its job is interrupted, and forced to stop after 10 seconds. Work that it began on another system may go on.';
  if (await confirm({ title: `Kill ${titleOf(run)}?`, body, action: 'Kill', danger: true }))
    await api.runs.kill({ id: run.id });
}

async function markLost(run: Run): Promise<void> {
  const body =
    'Belfry stops waiting for it and frees its lock, so the next run can start. The job itself is not stopped.';
  if (await confirm({ title: `Mark ${titleOf(run)} lost?`, body, action: 'Mark lost', danger: true })) {
    await api.runs.markLost({ id: run.id });
  }
}

async function markDone(run: Run): Promise<void> {
  const reason = await prompt({
    title: `Mark ${titleOf(run)} done?`,
    body: 'Tasks that wait for it will go ahead. Your name and reason are recorded.',
    action: 'Mark done',
    ask: { label: 'Reason', required: true, placeholder: 'Posted by hand' },
  });
  if (reason) await api.runs.markDone({ id: run.id, reason });
}

/** What can be done about a run as it stands. The likeliest comes first. */
export function actionsOn(run: Run, onRerun = rerunFromList): (MenuItem & { icon: LucideIcon })[] {
  const { status, group } = run;
  const actions = [
    isLive(status) && ({ label: 'Kill', icon: Ban, needs: 'kill', act: kill } as const),
    !isLive(status) && ({ label: 'Rerun', icon: RotateCw, needs: 'run', act: onRerun } as const),
    // A run that was lost with its Doer keeps its lock until a person marks it.
    (['started', 'overdue'].includes(status) || (status === 'lost' && run.cause !== 'person')) &&
      ({ label: 'Mark lost', icon: CircleHelp, needs: 'kill', act: markLost } as const),
    !isLive(status) &&
      status !== 'done' &&
      ({ label: 'Mark done', icon: CircleCheck, needs: 'run', act: markDone } as const),
  ];
  return actions.flatMap((action) => (action ? [{ ...action, group, onAction: () => action.act(run) }] : []));
}
