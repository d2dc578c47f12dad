import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import * as Aria from 'react-aria-components';
import './layout.css';

interface TabsProps<Id extends string> {
  label: string;
  tabs: readonly { id: Id; title: string; count?: number }[];
  value: Id;
  onChange(id: Id): void;
  /** Fills the screen below its header, for tabs that hold a table. */
  fill?: boolean;
  /** The chosen tab's content. */
  children: ReactNode;
}

export function Tabs<Id extends string>({
  label,
  tabs,
  value,
  onChange,
  fill,
  children,
}: TabsProps<Id>): ReactNode {
  return (
    <Aria.Tabs
      className={fill ? 'tabs fill' : 'tabs'}
      selectedKey={value}
      onSelectionChange={(id) => onChange(id as Id)}
    >
      <Aria.TabList className="tab-list" aria-label={label}>
        {tabs.map(({ id, title, count }) => (
          <Aria.Tab key={id} id={id} className="tab">
            {title}
            {count !== undefined && <span className="count">{count.toLocaleString('en')}</span>}
          </Aria.Tab>
        ))}
      </Aria.TabList>
      <Aria.TabPanel key={value} id={value} className="tab-panel">
        {children}
      </Aria.TabPanel>
    </Aria.Tabs>
  );
}

interface DisclosureProps {
  title: string;
  /** What is inside, in a few words. */
  summary?: ReactNode;
  defaultOpen?: boolean;
  open?: boolean;
  onOpenChange?(open: boolean): void;
  children: ReactNode;
}

/** Folds the rarer options away. */
export function Disclosure({
  title,
  summary,
  defaultOpen,
  open,
  onOpenChange,
  children,
}: DisclosureProps): ReactNode {
  return (
    <Aria.Disclosure
      className="disclosure"
      defaultExpanded={defaultOpen}
      isExpanded={open}
      onExpandedChange={onOpenChange}
    >
      <Aria.Button slot="trigger">
        <ChevronRight aria-hidden />
        <span className="strong">{title}</span>
        {summary && <span className="muted truncate">{summary}</span>}
      </Aria.Button>
      <Aria.DisclosurePanel>
        <div className="stack">{children}</div>
      </Aria.DisclosurePanel>
    </Aria.Disclosure>
  );
}
