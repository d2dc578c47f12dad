import { type ReactNode, useEffect, useState } from 'react';
import { Radio, RadioGroup } from 'react-aria-components';
import { counted } from '../../src-main/model/counted.ts';
import type { Stopping } from '../../src-preload/bridge.ts';
import { bridge, desktop } from '../data/api.ts';
import { mayDropForm } from '../navigation/navigation.ts';
import { Dialog } from '../parts/dialog.tsx';

type Choice = Stopping | 'tray';

const CHOICES: { how: Choice; title: string; effect: string; button: string }[] = [
  {
    how: 'tray',
    title: 'Keep running in the tray',
    effect: 'Tasks go on starting on time.',
    button: 'Close window',
  },
  {
    how: 'drain',
    title: 'Stop gracefully',
    effect: 'Take nothing new, let running jobs end, then quit.',
    button: 'Drain and quit',
  },
  { how: 'force', title: 'Stop forcefully', effect: 'Kill running jobs and quit.', button: 'Kill and quit' },
];

/** Closing a Doer's window asks what becomes of the Doer. */
export function ClosingQuestion(): ReactNode {
  const [running, setRunning] = useState<number>();
  const [how, setHow] = useState<Choice>('tray');
  useEffect(() => bridge.on('closing', (event) => setRunning(event.running)), []);
  if (running === undefined) return null;
  const label = CHOICES.find((choice) => choice.how === how)?.button ?? '';
  const leave = async (): Promise<void> => {
    // A window in the tray keeps its form.
    if (how === 'tray' || (await mayDropForm())) await desktop.leave({ how });
  };
  return (
    <Dialog
      title="This window is a Doer"
      onClose={() => setRunning(undefined)}
      submit={{ label, danger: how === 'force', run: leave }}
    >
      <p>{running ? counted(running, 'job is', 'jobs are') : 'No jobs are'} running here now.</p>
      <RadioGroup
        className="stack tight"
        aria-label="What to do"
        value={how}
        onChange={(value) => setHow(value as Choice)}
      >
        {CHOICES.map((choice) => (
          <Radio key={choice.how} value={choice.how} className="option-card" autoFocus={choice.how === how}>
            <span className="strong">{choice.title}</span>
            <span className="muted">{choice.effect}</span>
          </Radio>
        ))}
      </RadioGroup>
    </Dialog>
  );
}
