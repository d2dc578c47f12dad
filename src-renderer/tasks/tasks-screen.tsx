import type { ReactNode } from 'react';
import type { Routes } from '../shell/navigation.ts';
import { TaskPage } from '../task/task-page.tsx';
import { TaskList } from './task-list.tsx';

export function TasksScreen({ task, tab, group }: Routes['tasks']): ReactNode {
  return task === undefined ? <TaskList group={group} /> : <TaskPage name={task} tab={tab} />;
}
