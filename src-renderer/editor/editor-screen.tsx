import { type ReactNode, useState } from 'react';
import { useQuery } from '../data/use-query.ts';
import type { Routes } from '../navigation/navigation.ts';
import { Screen } from '../parts/screen.tsx';
import { Failed, Loading } from '../parts/states.tsx';
import { type Opening, open } from './opening.ts';
import { TaskEditor } from './task-editor.tsx';
import './editor.css';

export function EditorScreen(route: Routes['task']): ReactNode {
  const query = useQuery(() => open(route), [route], { live: false });
  // Starting from another draft makes the form afresh, since its tabs and choices were read from the first.
  const [restart, setRestart] = useState<{ opening?: Opening; count: number }>({ count: 0 });
  const opening = restart.opening ?? query.data;
  if (!opening) {
    return (
      <Screen title={route.name ?? 'New task'} parent={{ title: 'Tasks', route: { screen: 'tasks' } }}>
        {query.error ? <Failed error={query.error} retry={query.reload} /> : <Loading />}
      </Screen>
    );
  }
  return (
    <TaskEditor
      key={restart.count}
      opening={opening}
      onRestart={(next) => setRestart({ opening: { ...next, isTyped: true }, count: restart.count + 1 })}
    />
  );
}
