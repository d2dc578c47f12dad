import { type ReactNode, useState } from 'react';
import { messageOf } from '../../src-main/model/errors.ts';
import { withRemedy } from '../../src-main/model/remedies.ts';
import type { Profile } from '../../src-main/operations/database/profiles.ts';
import { api, desktop } from '../data/api.ts';
import { Banner } from '../parts/banner.tsx';
import { Button } from '../parts/button.tsx';
import { Select } from '../parts/choices.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { TextField } from '../parts/fields.tsx';
import type { Tone } from '../parts/tone.ts';
import { type Address, addressOf, NO_ADDRESS, urlOf } from './address.ts';
import { connectTo, usePassword } from './connect-to.tsx';
import { maySwitchTo, tryDatabase } from './open-database.ts';

const TLS_CHOICES = [
  { value: '', label: 'Verified, unless the host is this machine' },
  { value: 'verify-full', label: 'Always, and verified' },
  { value: 'disable', label: 'Off' },
];

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

/** Adds a connection or, with `profile`, changes one. */
export function ProfileDialog({ profile, onClose }: { profile?: Profile; onClose(): void }): ReactNode {
  const [name, setName] = useState(profile?.name ?? '');
  const [saved, setSaved] = useState(profile);
  const [address, setAddress] = useState((profile && addressOf(profile.url)?.address) ?? NO_ADDRESS);
  const [tested, setTested] = useState<{ of: string; tone: Tone; text: string }>();
  const { login, setPassword, fields } = usePassword();
  const url = urlOf(address);
  const asTyped = `${url} ${login.password}`;
  const field = (key: Exclude<keyof Address, 'rest'>): { value: string; onChange(value: string): void } => ({
    value: address[key],
    onChange: (value) => setAddress({ ...address, [key]: value }),
  });

  function typeHost(host: string): void {
    const pasted = host.length > address.host.length + 1 ? addressOf(host) : undefined;
    setAddress(pasted?.address ?? { ...address, host });
    if (pasted?.password) setPassword(pasted.password);
  }
  async function test(): Promise<void> {
    try {
      const { summary, problem, remedy } = await api.profiles.test({ url, password: login.password });
      setTested({
        of: asTyped,
        tone: problem ? 'warn' : 'good',
        text: withRemedy(`${summary} ${problem ?? ''}`, remedy, 'console'),
      });
    } catch (error) {
      setTested({ of: asTyped, tone: 'bad', text: messageOf(error) });
    }
  }
  async function save(): Promise<string> {
    const kept = await api.profiles.save({ name, url, replaces: saved?.name });
    // A password that was kept for one server is not offered to another.
    if (saved && (saved.url !== url || saved.name !== kept.name))
      await desktop.forgetPassword({ profile: saved.name });
    setSaved(kept);
    return kept.name;
  }
  async function saveAndConnect(): Promise<boolean> {
    // Only a profile has a password in the keychain.
    const target = saved?.url === url ? { profile: saved.name } : { database: url };
    const setUp = await tryDatabase({ ...target, password: login.password });
    if (!(await maySwitchTo(name.trim()))) return false;
    await connectTo(await save(), { ...login, setUp });
    return true;
  }

  const incomplete = !name.trim() || !address.host.trim();
  const known = TLS_CHOICES.some(({ value }) => value === address.sslmode);
  return (
    <Dialog
      entered={[name, url]}
      title={profile ? `Change ${profile.name}` : 'New connection'}
      width={540}
      onClose={onClose}
      submit={{
        label: 'Save and connect',
        disabled: incomplete,
        run: saveAndConnect,
      }}
      actions={
        <>
          <Button disabled={!address.host.trim()} onPress={test}>
            Test
          </Button>
          <Button disabled={incomplete} onPress={() => save().then(onClose)}>
            Save only
          </Button>
        </>
      }
    >
      <TextField label="Name" placeholder="Finance" value={name} onChange={setName} autoFocus />
      <div className="row">
        <div className="grow">
          <TextField
            label="Host"
            placeholder="db.example.com, or paste a whole URL"
            value={address.host}
            onChange={typeHost}
          />
        </div>
        <TextField label="Port" placeholder="5432" width={88} {...field('port')} />
      </div>
      <div className="columns">
        <TextField label="Database" {...field('database')} />
        <TextField label="Login" {...field('user')} />
      </div>
      {fields}
      <Select
        label="TLS"
        options={known ? TLS_CHOICES : [...TLS_CHOICES, address.sslmode]}
        {...field('sslmode')}
      />
      {address.sslmode !== 'disable' && (
        <TextField
          label="Certificate authority"
          placeholder="A PEM file, if the usual authorities do not vouch for the server"
          {...field('sslrootcert')}
        />
      )}
      {tested?.of === asTyped && (
        <div key={tested.text} ref={reveal}>
          <Banner tone={tested.tone}>{tested.text}</Banner>
        </div>
      )}
    </Dialog>
  );
}
