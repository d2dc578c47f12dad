import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AuditRecord } from '../../src-main/operations/audit/audit.ts';
import { api } from '../data/api.ts';
import { useQuery } from '../data/use-query.ts';
import { Button } from '../parts/button.tsx';
import { Difference } from '../parts/difference.tsx';
import { Facts, Section, SidePanel } from '../parts/screen.tsx';
import { Loaded } from '../parts/states.tsx';
import { Time } from '../parts/time.tsx';

export function AuditDetails({ record, onClose }: { record: AuditRecord; onClose(): void }): ReactNode {
  const { id, at, action, subject, login, group, application } = record;
  const whole = useQuery(() => api.audit.get({ id }), [id], { live: false });
  return (
    <SidePanel label="Audit record" width={380}>
      <Section title={action} actions={<Button icon={X} variant="quiet" label="Close" onPress={onClose} />}>
        <Facts
          facts={{
            Subject: subject,
            Group: group,
            Login: login,
            Time: <Time at={at} />,
            Through: application,
            Record: id,
          }}
        />
        <Loaded query={whole}>
          {({ before, after }) => (before ?? after) !== null && <Difference {...{ before, after }} />}
        </Loaded>
      </Section>
    </SidePanel>
  );
}
