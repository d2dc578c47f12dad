import { ChevronRight, Database, FileInput, FlaskConical, type LucideIcon, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import icon from '../../resources/icons/belfry.svg';
import { desktop } from '../data/api.ts';
import { type Needs, useMissingRight } from '../data/session.ts';
import { navigate } from '../navigation/navigation.ts';
import { attempt } from '../parts/attempt.ts';

const WAYS_IN: (Needs & { title: string; text: string; icon: LucideIcon; go(): unknown })[] = [
  {
    title: 'Create a task',
    text: 'Say what to run and when, and see its next times as you type.',
    icon: Plus,
    needs: 'edit',
    go: () => navigate({ screen: 'task' }),
  },
  {
    title: 'Import what you have',
    text: 'A crontab, a Windows Task Scheduler export or a task file.',
    icon: FileInput,
    needs: 'edit',
    go: () => navigate({ screen: 'import' }),
  },
  {
    title: 'Try the examples',
    text: "A made-up firm's tasks, really running, on a scratch database.",
    icon: FlaskConical,
    go: () => desktop.openDemo(),
  },
  {
    title: 'Join a shared database',
    text: 'Watch and manage the tasks that your team already runs.',
    icon: Database,
    go: () => navigate({ screen: 'connections' }),
  },
];

/** Stands in for the Overview until there is a task. */
export function Welcome(): ReactNode {
  const missingRight = useMissingRight();
  return (
    <div className="welcome">
      <img src={icon} alt="" />
      <h2>Welcome to Belfry</h2>
      <p className="muted">It starts each task once, on time, around holidays.</p>
      <div className="ways-in">
        {WAYS_IN.map((way) => (
          <Button key={way.title} isDisabled={Boolean(missingRight(way))} onPress={() => attempt(way.go)}>
            <span className="state-icon">
              <way.icon aria-hidden />
            </span>
            <span className="grow toggle-label">
              <span className="strong">{way.title}</span>
              <span className="muted">{missingRight(way) ?? way.text}</span>
            </span>
            <ChevronRight aria-hidden className="muted" />
          </Button>
        ))}
      </div>
    </div>
  );
}
