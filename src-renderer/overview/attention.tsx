import type { ReactNode } from 'react';

export function Attention(): ReactNode {
  return null;
}
