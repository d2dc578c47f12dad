import type { ReactNode } from 'react';
import { DEFAULT_HEARTBEAT_URL_EVERY } from '../../src-main/model/alarms/notice-settings.ts';
import { field, row } from '../editor/field-spec.ts';
import { SpecForm } from '../editor/spec-form.tsx';
import { Section } from '../parts/screen.tsx';
import { SettingsForm } from './settings-form.tsx';

const HEARTBEAT = [
  row(
    field('text', 'heartbeatUrl', 'URL to call', { mono: true, placeholder: 'None' }),
    field('duration', 'heartbeatEvery', 'Call every', {
      placeholder: DEFAULT_HEARTBEAT_URL_EVERY,
      width: 120,
    }),
  ),
];

const METRICS = [
  field('word', 'metrics', 'Port', {
    placeholder: 'None',
    width: 320,
    hint: '9464 is on loopback only; 0.0.0.0:9464 is open to the network, with no login.',
  }),
];

export function MonitoringSettings(): ReactNode {
  return (
    <SettingsForm>
      <Section
        title="Heartbeat URL"
        description="Each Doer calls it while it can reach the database, so a service outside can tell when all fall silent."
      >
        <SpecForm specs={HEARTBEAT} within={['monitoring']} />
      </Section>
      <Section title="Prometheus" description="Each Doer serves /metrics here.">
        <SpecForm specs={METRICS} within={['monitoring']} />
      </Section>
    </SettingsForm>
  );
}
