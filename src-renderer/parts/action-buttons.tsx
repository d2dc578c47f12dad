import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import type { MenuItem } from './menu.tsx';

export function ActionButtons({ actions, size }: { actions: MenuItem[]; size?: 'small' }): ReactNode {
  return actions.map(({ label, icon, needs, group, onAction }) => (
    <Button key={label} {...{ icon, needs, group, size }} onPress={onAction}>
      {label}
    </Button>
  ));
}
