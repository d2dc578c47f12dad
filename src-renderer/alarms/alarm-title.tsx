import type { ReactNode } from 'react';

/** Short of room, it is the task's name that is cut first, so that what happened can still be read. */
export function AlarmTitle({ title, task }: { title: string; task: string | null }): ReactNode {
  if (task === null || !title.startsWith(task)) return <span className="truncate">{title}</span>;
  return (
    <span className="name-and-words" title={title}>
      <bdi className="truncate">{task}</bdi>
      <span className="truncate">{title.slice(task.length)}</span>
    </span>
  );
}
