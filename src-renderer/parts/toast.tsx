import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  Button,
  Text,
  UNSTABLE_Toast as Toast,
  UNSTABLE_ToastContent as ToastContent,
  UNSTABLE_ToastQueue as ToastQueue,
  UNSTABLE_ToastRegion as ToastRegion,
} from 'react-aria-components';
import { TONE_ICONS, type Tone } from './tone.ts';
import './overlays.css';

interface ToastOptions {
  tone?: Tone;
  action?: { label: string; onPress(): void };
}

const queue = new ToastQueue<ToastOptions & { message: string }>({ maxVisibleToasts: 3 });

/** Says what came of an action. A failure stays until it is closed. */
export function toast(message: string, options: ToastOptions = {}): void {
  queue.add({ message, ...options }, { timeout: options.tone === 'bad' ? undefined : 6000 });
}

export function Toasts(): ReactNode {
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
