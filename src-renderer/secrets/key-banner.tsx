import type { ReactNode } from 'react';
import { api, desktop } from '../data/api.ts';
import { useDesktop } from '../data/desktop-state.ts';
import { useMay } from '../data/session.ts';
import { useQuery } from '../data/use-query.ts';
import { Banner } from '../parts/banner.tsx';
import { Button } from '../parts/button.tsx';
import { confirm } from '../parts/confirm.tsx';

const BRING_IT = <code>belfry secret add-key FILE</code>;

async function makeKey(): Promise<void> {
  const body =
    'The key opens every secret, and is saved on this machine only. Make it where a Doer runs, or where you keep such keys.';
  if (!(await confirm({ title: "Make the Doers' key here?", body, action: 'Make the key' }))) return;
  const { path } = await api.keys.generate();
  const advice =
    'Keep a copy somewhere safe: no backup holds it, and without it every secret must be set again.';
  if (
    await confirm({
      title: 'The key is made',
      body: `It is in ${path}\n\n${advice}`,
      action: 'Copy its path',
    })
  ) {
    await desktop.copy({ text: path });
  }
}

/** Says what is left to do about the Doers' key, if anything is. */
export function KeyBanner(): ReactNode {
  const shared = useDesktop((state) => state.connection.kind === 'shared');
  // A key file that reaches a Doer shows only in its heartbeat.
  const status = useQuery(() => api.keys.status(), [], {
    enabled: useMay('secrets') && shared,
    everyMs: 4000,
  }).data;
  if (!status) return null;
  if (status.key === null) {
    const make = (
      <Button needs="doer" onPress={makeKey}>
        Make the key
      </Button>
    );
    return (
      <Banner flush title="This database has no key yet." actions={make}>
        Secrets are sealed to a key that only Doers hold.
      </Banner>
    );
  }
  const lacking = status.doers
    .filter((doer) => !(status.nextKey ? doer.hasNextKey : doer.hasKey))
    .map(({ name }) => name)
    .join(', ');
  if (status.nextKey) {
    return (
      <Banner flush title="The key is being rotated.">
        {lacking && (
          <>
            Bring the new one to {lacking} with {BRING_IT}.{' '}
          </>
        )}
        Finish with <code>belfry secret rotate --finish</code>.
      </Banner>
    );
  }
  if (!lacking) return null;
  const noneHasIt = status.doers.every((doer) => !doer.hasKey);
  return (
    <Banner flush tone={noneHasIt ? 'warn' : 'info'} title={`The key is not on ${lacking}.`}>
      {noneHasIt ? 'Runs that use a secret cannot start.' : 'Runs that use a secret go to the other Doers.'}{' '}
      Bring it with {BRING_IT}.
    </Banner>
  );
}
