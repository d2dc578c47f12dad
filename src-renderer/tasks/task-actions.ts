import { CalendarDays, CirclePlay, Copy, History, Pause, Pencil, Trash2 } from 'lucide-react';
import { isFlow } from '../../src-main/model/flows/flow.ts';
import type { TaskView } from '../../src-main/operations/tasks/task-view.ts';
import { api } from '../data/api.ts';
import { navigate } from '../navigation/navigation.ts';
import { confirm, prompt } from '../parts/confirm.tsx';
import type { MenuItem } from '../parts/menu.tsx';
import { toast } from '../parts/toast.tsx';
import { activateTasks, deleteTasks, suspendTasks } from './bulk-actions.tsx';

async function request({ name }: TaskView, date?: string): Promise<void> {
  const { run, doerAlive } = await api.runs.request({ task: name, date });
  toast(
    doerAlive
      ? `${name} was asked to run.`
      : `${name} was asked to run, but no Doer that may run it is alive.`,
    {
      tone: doerAlive ? 'good' : 'warn',
      action: { label: 'Watch', onPress: () => navigate({ screen: 'run', id: run.id }) },
    },
  );
}

/** It asks first: the button sits beside Edit, and a payroll cannot be taken back. */
export async function runNow(task: TaskView): Promise<void> {
  const body = `${task.jobSummary}\n\n${task.suspension ? 'The task stays suspended.' : 'Its schedule stays as it is.'}`;
  if (await confirm({ title: `Run ${task.name} now?`, body, action: 'Run now' })) await request(task);
}

async function runForDate(task: TaskView): Promise<void> {
  const date = await prompt({
    title: `Run ${task.name} for another date`,
    body: 'It starts now, and its job is given this business date.',
    action: 'Run now',
    ask: { label: 'Business date', placeholder: 'YYYY-MM-DD', required: true },
  });
  if (date) await request(task, date);
}

export function editTask({ name }: TaskView): void {
  navigate({ screen: 'task', name });
}

/** What a task's menu offers. */
export function actionsOnTask(task: TaskView, onDeleted?: () => void): MenuItem[] {
  const { name, group } = task;
  const chosen = { names: [name] };
  const duplicate: MenuItem = {
    label: 'Duplicate',
    icon: Copy,
    needs: 'edit',
    group,
    onAction: () => navigate({ screen: 'task', copyOf: name }),
  };
  return [
    { label: 'Edit', icon: Pencil, needs: 'edit', group, onAction: () => editTask(task) },
    // A copy of a flow's own row would have no steps.
    ...(isFlow(task.definition) ? [] : [duplicate]),
    { label: 'History', icon: History, onAction: () => navigate({ screen: 'runs', task: name }) },
    { label: 'Run for a date', icon: CalendarDays, needs: 'run', group, onAction: () => runForDate(task) },
    task.suspension
      ? {
          label: 'Activate',
          icon: CirclePlay,
          needs: 'suspend',
          group,
          separated: true,
          onAction: () => activateTasks(chosen),
        }
      : {
          label: 'Suspend',
          icon: Pause,
          needs: 'suspend',
          group,
          separated: true,
          onAction: () => suspendTasks(chosen),
        },
    {
      label: 'Delete',
      icon: Trash2,
      needs: 'delete',
      group,
      danger: true,
      onAction: async () => (await deleteTasks(chosen)) && onDeleted?.(),
    },
  ];
}
