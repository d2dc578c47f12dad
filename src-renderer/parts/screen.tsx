import { ChevronRight } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { Link } from 'react-aria-components';
import { navigate, type Route } from '../navigation/navigation.ts';
import './layout.css';

interface ScreenProps {
  title: string;
  /** The list that this screen belongs to. */
  parent?: { title: string; route: Route };
  /** Beside the title: a count or a badge. */
  detail?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** A header, above a column for a `Toolbar` and then a `Table` or a `Body`. */
export function Screen({ title, parent, detail, actions, children }: ScreenProps): ReactNode {
  return (
    <>
      <header className="screen-header">
        {parent && (
          <>
            <Link className="crumb" onPress={() => navigate(parent.route)}>
              {parent.title}
            </Link>
            <ChevronRight aria-hidden className="muted" />
          </>
        )}
        <h1 className="truncate" title={title}>
          {title}
        </h1>
        {detail !== undefined && <div className="row muted screen-detail">{detail}</div>}
        <div className="row screen-actions">{actions}</div>
      </header>
      {children}
    </>
  );
}

/** Search and filters. */
export function Toolbar({ children }: { children: ReactNode }): ReactNode {
  return <div className="toolbar">{children}</div>;
}

/** Padded content that scrolls. `narrow` suits a form. */
export function Body({ narrow, children }: { narrow?: boolean; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the keyboard
    <div className="screen-body" tabIndex={0}>
      <div className={narrow ? 'narrow' : undefined}>{children}</div>
    </div>
  );
}

/** Its children side by side: a list and a `SidePanel`. */
export function Split({ children }: { children: ReactNode }): ReactNode {
  return <div className="split">{children}</div>;
}

export function SidePanel({
  label,
  width = 340,
  children,
}: {
  label: string;
  width?: number;
  children: ReactNode;
}): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the keyboard
    <section className="side-panel" aria-label={label} style={{ width }} tabIndex={0}>
      {children}
    </section>
  );
}

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, description, actions, children }: SectionProps): ReactNode {
  const id = useId();
  return (
    <section className="stack" aria-labelledby={id}>
      <div className="row">
        <div className="grow">
          <h2 id={id}>{title}</h2>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** Names and their values. One with no value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  const known = Object.entries(facts).filter(([, value]) => value || value === 0);
  return (
    <dl className="facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
