import type { ReactNode } from 'react';

/** One line of a `.settings` list: what it is on the left, and its control, with a hidden label, on the right. */
export function Setting({
  title,
  hint,
  children,
}: {
  title: string;
  hint?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="setting">
      <div className="grow">
        <p className="strong">{title}</p>
        {hint && <p className="muted small prose">{hint}</p>}
      </div>
      {children}
    </div>
  );
}
