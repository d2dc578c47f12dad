import type { ReactNode } from 'react';
import type { Routes } from '../navigation/navigation.ts';
import { TaskList } from './task-list.tsx';
import { TaskPage } from './task-page.tsx';

export function TasksScreen({ task, tab, group }: Routes['tasks']): ReactNode {
  return task === undefined ? <TaskList group={group} /> : <TaskPage name={task} tab={tab} />;
}
