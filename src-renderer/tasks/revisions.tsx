import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskView } from '../../src-main/operations/tasks/task-view.ts';
import { api, type Result } from '../data/api.ts';
import { usePagedQuery } from '../data/use-paged-query.ts';
import { Badge } from '../parts/badges.tsx';
import { Button } from '../parts/button.tsx';
import { confirm } from '../parts/confirm.tsx';
import { Difference } from '../parts/difference.tsx';
import { Body } from '../parts/screen.tsx';
import { Loaded } from '../parts/states.tsx';
import { Time } from '../parts/time.tsx';
import { toast } from '../parts/toast.tsx';

type Revision = Result<typeof api.tasks.revisions>[number];

const PAGE_SIZE = 20;

async function revert(task: TaskView, { revision }: Revision): Promise<void> {
  const { name } = task;
  const { suspended: _, ...present } = task.definition;
  const request = { name, revision, base: { id: task.id, revision: task.revision } };
  const { definition } = await api.tasks.revert({ ...request, dryRun: true });
  const agreed = await confirm({
    title: `Revert ${name} to revision ${revision}?`,
    body: (
      <>
        <p>
          This change is saved as a new revision. The task keeps its name
          {task.suspension && ', and stays suspended'}.
        </p>
        <Difference before={present} after={definition} />
        {definition.group !== present.group && (
          <p>Its members, and the tasks that it is a member of, change group with it.</p>
        )}
      </>
    ),
    action: 'Revert',
  });
  if (!agreed) return;
  const saved = await api.tasks.revert({ ...request, yes: true });
  toast(
    saved.revision === task.revision
      ? `It is already as it was in revision ${revision}.`
      : `Reverted ${name} to revision ${revision}.`,
  );
}

/** Each save, newest first, with what it changed. */
export function Revisions({ task }: { task: TaskView }): ReactNode {
  const { name } = task;
  const query = usePagedQuery(
    async (before?: number) => {
      // One more than is shown, to compare the oldest with.
      const read = await api.tasks.revisions({ name, before, limit: PAGE_SIZE + 1 });
      const rows = read
        .slice(0, PAGE_SIZE)
        .map((revision, index) => ({ ...revision, earlier: read[index + 1]?.definition }));
      return { rows, next: read.length > PAGE_SIZE ? rows.at(-1)?.revision : undefined };
    },
    [name, task.revision],
    { live: false },
  );
  return (
    <Loaded query={query}>
      {(rows) => (
        <Body narrow>
          {rows.map((row) => (
            <section key={row.revision} className="stack revision" aria-label={`Revision ${row.revision}`}>
              <div className="row">
                <h2>Revision {row.revision}</h2>
                <span className="muted grow truncate">
                  {row.revision === 1 ? 'Created' : 'Saved'} by {row.savedBy} at <Time at={row.savedAt} />
                </span>
                {row.revision === task.revision ? (
                  <Badge>Current</Badge>
                ) : (
                  <Button
                    icon={Undo2}
                    size="small"
                    needs="edit"
                    group={task.group}
                    onPress={() => revert(task, row)}
                  >
                    Revert to this
                  </Button>
                )}
              </div>
              <Difference before={row.earlier} after={row.definition} />
            </section>
          ))}
          {query.hasMore && <Button onPress={query.loadMore}>Show older revisions</Button>}
        </Body>
      )}
    </Loaded>
  );
}
