import type { ReactNode } from 'react';
import { TONE_ICONS, type Tone } from './tone.ts';
import './feedback.css';

interface BannerProps {
  tone?: Tone;
  title?: string;
  actions?: ReactNode;
  /** From edge to edge, under a header. */
  flush?: boolean;
  children?: ReactNode;
}

export function Banner({ tone = 'info', title, actions, flush, children }: BannerProps): ReactNode {
  const Icon = TONE_ICONS[tone];
  return (
    <div className={`banner tone-${tone} ${flush ? 'flush' : ''}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon aria-hidden className="toned" />
      <div className="grow prose">
        {title && <strong>{title} </strong>}
        {children}
      </div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}
