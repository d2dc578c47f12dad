import { X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import {
  Button,
  Text,
  UNSTABLE_Toast as Toast,
  UNSTABLE_ToastContent as ToastContent,
  UNSTABLE_ToastQueue as ToastQueue,
  UNSTABLE_ToastRegion as ToastRegion,
} from 'react-aria-components';
import { usePulse } from '../data/pulse.ts';
import { useNavigation } from '../navigation/navigation.ts';
import { TONE_ICONS, type Tone } from './tone.ts';
import './overlays.css';

interface ToastOptions {
  tone?: Tone;
  action?: { label: string; onPress(): void };
}

const queue = new ToastQueue<ToastOptions & { message: string }>({ maxVisibleToasts: 3 });

const failureKeys = new Set<string>();

/** Says what came of an action. A failure stays until it is closed, or is out of date. */
export function toast(message: string, options: ToastOptions = {}): void {
  if (options.tone !== 'bad') return void queue.add({ message, ...options }, { timeout: 6000 });
  const key = queue.add({ message, ...options }, { onClose: () => failureKeys.delete(key) });
  failureKeys.add(key);
}

/** A failure is out of date once the person tries something else or moves on, or the database is back. */
export function closeFailures(): void {
  for (const key of failureKeys) queue.close(key);
}

export function Toasts(): ReactNode {
  useEffect(() => useNavigation.subscribe(closeFailures), []);
  useEffect(() => usePulse.subscribe((now, before) => before.cutOff && !now.cutOff && closeFailures()), []);
  return (
    <ToastRegion queue={queue} className="toasts">
      {({ toast: shown }) => {
        const { message, tone = 'good', action } = shown.content;
        const Icon = TONE_ICONS[tone];
        return (
          <Toast toast={shown} className={`toast tone-${tone}`}>
            <Icon aria-hidden className="toned" />
            <ToastContent className="grow prose">
              <Text slot="title">{message}</Text>
            </ToastContent>
            {action && (
              <Button
                slot="close"
                aria-label={action.label}
                className="button small"
                onPress={action.onPress}
              >
                {action.label}
              </Button>
            )}
            <Button slot="close" aria-label="Dismiss" className="button quiet small icon-only">
              <X aria-hidden />
            </Button>
          </Toast>
        );
      }}
    </ToastRegion>
  );
}
