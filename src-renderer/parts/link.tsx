import type { ReactNode } from 'react';
import { Link as AriaLink } from 'react-aria-components';
import { desktop } from '../data/api.ts';
import { navigate, type Route } from '../navigation/navigation.ts';
import './button.css';

/** Leads to another screen, or to a web address, which opens in the browser. */
export function Link({ to, children }: { to: Route | string; children: ReactNode }): ReactNode {
  const follow = (): unknown => (typeof to === 'string' ? desktop.openLink({ url: to }) : navigate(to));
  return (
    <AriaLink className="link" onPress={follow}>
      {children}
    </AriaLink>
  );
}

const WEB_ADDRESS = /(https?:\/\/[^\s<>"]*[^\s<>".,;:!?)])/;

/** A person's text, with its web addresses made into links. */
export function LinkedText({ text }: { text: string }): ReactNode {
  return text.split(WEB_ADDRESS).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: the parts of a text have no other identity
      <Link key={index} to={part}>
        {part}
      </Link>
    ),
  );
}
