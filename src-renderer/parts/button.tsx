import { LoaderCircle, type LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button as AriaButton } from 'react-aria-components';
import { type Needs, useMissingRight } from '../data/session.ts';
import { attempt } from './attempt.ts';
import { Tooltip } from './tooltip.tsx';
import './button.css';

export interface ButtonProps extends Needs {
  children?: ReactNode;
  icon?: LucideIcon;
  /** The name and tooltip of a button that shows only an icon. */
  label?: string;
  variant?: 'plain' | 'primary' | 'danger' | 'quiet';
  size?: 'small';
  type?: 'button' | 'submit';
  /** If it returns a promise, the button waits for it, shows any failure and refreshes the screen. */
  onPress?(): unknown;
  /** As text, it says why. */
  disabled?: boolean | string;
  pending?: boolean;
  autoFocus?: boolean;
  form?: string;
}

export function Button(props: ButtonProps): ReactNode {
  const { children, icon, label, variant = 'plain', size = '', disabled, onPress } = props;
  const [working, setWorking] = useState(false);
  const reason =
    useMissingRight()(props) ?? (typeof disabled === 'string' && disabled ? disabled : undefined);
  const pending = working || props.pending;
  const held = Boolean(reason || pending);
  const Icon = pending && icon ? LoaderCircle : icon;

  async function press(): Promise<void> {
    await attempt(() => {
      const result = onPress?.();
      if (result instanceof Promise) setWorking(true);
      return result;
    });
    setWorking(false);
  }

  // A button with a reason stays focusable, so that the keyboard reaches the reason too.
  return (
    <Tooltip text={reason ?? label}>
      <AriaButton
        className={`button ${variant} ${size} ${children ? '' : 'icon-only'}`}
        type={held ? 'button' : props.type}
        form={props.form}
        aria-label={label}
        aria-disabled={held || undefined}
        isDisabled={disabled === true && !reason}
        autoFocus={props.autoFocus}
        onPress={held ? undefined : press}
      >
        {Icon && <Icon aria-hidden className={pending ? 'spin' : undefined} />}
        {children}
      </AriaButton>
    </Tooltip>
  );
}
