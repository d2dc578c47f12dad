import { CircleAlert, LoaderCircle, Lock, type LucideIcon, SearchX, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { BelfryError } from '../../src-main/model/errors.ts';
import type { Query } from '../data/use-query.ts';
import { Button } from './button.tsx';
import './feedback.css';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  /** What would fill this place, and how. */
  children?: ReactNode;
  actions?: ReactNode;
}

export function Empty({ icon: Icon, title, children, actions }: EmptyProps): ReactNode {
  return (
    <div className="state">
      <span className="state-icon">
        <Icon aria-hidden />
      </span>
      <p className="strong">{title}</p>
      {children && <p className="muted prose">{children}</p>}
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function Loading({ label = 'Loading' }: { label?: string }): ReactNode {
  return (
    <div className="state loading muted" role="status">
      <LoaderCircle aria-hidden className="spin" />
      {label}…
    </div>
  );
}

export function Failed({ error, retry }: { error: Error; retry?(): void }): ReactNode {
  const kind = error instanceof BelfryError ? error.kind : undefined;
  if (kind === 'forbidden') {
    return (
      <Empty icon={Lock} title="Your role does not allow this">
        {error.message}
      </Empty>
    );
  }
  if (kind === 'not-found') return <Empty icon={SearchX} title={error.message} />;
  return (
    <Empty
      icon={kind === 'unreachable' ? Unplug : CircleAlert}
      title={kind === 'unreachable' ? 'The database is not answering' : 'This could not be shown'}
      actions={retry && <Button onPress={retry}>Try again</Button>}
    >
      {error.message}
    </Empty>
  );
}

/** Draws a query's data, or its loading or failed state. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: Query<Data>;
  children(data: Data): ReactNode;
}): ReactNode {
  if (query.error) return <Failed error={query.error} retry={query.reload} />;
  return query.data === undefined ? <Loading /> : children(query.data);
}

/** Without `total`, it shows only that work is going on. */
export function ProgressBar({
  label,
  done,
  total,
}: {
  label: string;
  done: number;
  total?: number;
}): ReactNode {
  return <progress className="progress" aria-label={label} value={total ? done : undefined} max={total} />;
}
