import { History, Pencil, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { TaskView } from '../../src-main/operations/tasks/task-view.ts';
import { api } from '../data/api.ts';
import { usePagedQuery } from '../data/use-paged-query.ts';
import { useQuery } from '../data/use-query.ts';
import { DependencyGraph } from '../graph/dependency-graph.tsx';
import { type Routes, replaceWith } from '../navigation/navigation.ts';
import { TaskBadge } from '../parts/badges.tsx';
import { Button } from '../parts/button.tsx';
import { Menu } from '../parts/menu.tsx';
import { Screen } from '../parts/screen.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { Tabs } from '../parts/tabs.tsx';
import { runNow } from '../runs/request-dialog.tsx';
import { RunTable } from '../runs/run-table.tsx';
import { Revisions } from './revisions.tsx';
import { actionsOnTask, editTask } from './task-actions.ts';
import { TaskSummary } from './task-summary.tsx';
import './task.css';

type Tab = NonNullable<Routes['tasks']['tab']>;

export function TaskPage({
  name,
  tab: firstTab = 'summary',
}: {
  name: string;
  tab: Tab | undefined;
}): ReactNode {
  const query = useQuery(() => api.tasks.get({ name }), [name]);
  const [tab, setTab] = useState(firstTab);
  const task = query.data;
  const tabs = [
    { id: 'summary', title: 'Summary' },
    { id: 'runs', title: 'Runs' },
    { id: 'graph', title: 'Dependencies' },
    { id: 'revisions', title: 'Revisions', count: task?.revision },
  ] as const;
  return (
    <Screen
      title={name}
      parent={{ title: 'Tasks', route: { screen: 'tasks' } }}
      detail={task && <TaskBadge task={task} />}
      actions={task && <Actions task={task} />}
    >
      <Loaded query={query}>
        {(loaded) => (
          <Tabs<Tab> label="About this task" tabs={tabs} value={tab} onChange={setTab} fill>
            {tab === 'summary' && <TaskSummary task={loaded} />}
            {tab === 'runs' && <TaskRuns name={name} />}
            {tab === 'graph' && <DependencyGraph around={name} />}
            {tab === 'revisions' && <Revisions task={loaded} />}
          </Tabs>
        )}
      </Loaded>
    </Screen>
  );
}

function Actions({ task }: { task: TaskView }): ReactNode {
  return (
    <>
      <Menu
        label="More actions"
        items={actionsOnTask(task, () => replaceWith({ screen: 'tasks' })).slice(1)}
      />
      <Button icon={Play} needs="run" group={task.group} onPress={() => runNow(task)}>
        Run now
      </Button>
      <Button icon={Pencil} variant="primary" needs="edit" group={task.group} onPress={() => editTask(task)}>
        Edit
      </Button>
    </>
  );
}

function TaskRuns({ name }: { name: string }): ReactNode {
  const query = usePagedQuery((after?: [string, number]) => api.runs.list({ task: name, after }), [name]);
  return <RunTable query={query} empty={<Empty icon={History} title="No run is listed" />} />;
}
