import type { ReactNode } from 'react';
import { counted } from '../../src-main/model/counted.ts';
import { parentsFirst } from '../../src-main/model/flows/parents-first.ts';
import type { TaskView } from '../../src-main/operations/tasks/task-view.ts';
import { api } from '../data/api.ts';
import { useQuery } from '../data/use-query.ts';
import { Link } from '../parts/link.tsx';
import { Section } from '../parts/screen.tsx';

const STEPS_LISTED = 100;

/** A flow's steps in their order of running, each with what it follows. */
export function Steps({ task: { name } }: { task: TaskView }): ReactNode {
  const { data } = useQuery(async () => {
    const links = await api.tasks.links({ name });
    const all = links.filter(({ kind, needs }) => kind === 'flow' && needs === name).map(({ task }) => task);
    const { rows } = await api.tasks.list({ names: all.slice(0, STEPS_LISTED), limit: STEPS_LISTED });
    return { rows, count: all.length };
  }, [name]);
  if (!data) return null;
  const { rows, count } = data;
  const steps = rows.map(({ name, error, definition }) => ({ name, ...(!error && definition) }));
  const ordered = parentsFirst(steps, new Map(steps.map((step) => [step.name, step])));
  const sentences = new Map(rows.map((row) => [row.name, row.error ?? row.sentence]));
  return (
    <Section
      title="Steps"
      description={count > rows.length && `${rows.length} of ${counted(count, 'step')}.`}
    >
      {count === 0 && <p className="muted">It has no steps.</p>}
      <ul className="reasons">
        {ordered.map((step) => (
          <li key={step.name} className="prose">
            <Link to={{ screen: 'tasks', task: step.name }}>{step.name}</Link>{' '}
            <span className="muted">{sentences.get(step.name)}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
