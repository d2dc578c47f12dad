import { CircleCheck, CircleX, Hourglass, RotateCw, Send, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { DELIVERY_STEPS } from '../../src-main/model/alarms/delivery.ts';
import { api, type Result } from '../data/api.ts';
import { usePagedQuery } from '../data/use-paged-query.ts';
import { Status } from '../parts/badges.tsx';
import { Button } from '../parts/button.tsx';
import { confirm } from '../parts/confirm.tsx';
import { Empty } from '../parts/states.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { Time } from '../parts/time.tsx';

type Delivery = Result<typeof api.deliveries.list>['rows'][number];

function DeliveryStatus({ sentAt, attempts }: Delivery): ReactNode {
  if (sentAt) return <Status label="Sent" tone="good" icon={CircleCheck} />;
  return attempts > 0 ? (
    <Status label="Failing" tone="bad" icon={CircleX} />
  ) : (
    <Status label="Pending" tone="neutral" icon={Hourglass} />
  );
}

function LastError({ failedStep, error }: Delivery): ReactNode {
  const text = failedStep && `${DELIVERY_STEPS[failedStep]}: ${error}`;
  return (
    text && (
      <span className="muted truncate" title={text}>
        {text}
      </span>
    )
  );
}

function Actions({ id, recipient, sentAt }: Delivery): ReactNode {
  async function discard(): Promise<void> {
    const question = {
      title: 'Discard this delivery?',
      body: `${recipient} will not be told. The alarms stay.`,
    };
    if (await confirm({ ...question, action: 'Discard', danger: true })) await api.deliveries.discard({ id });
  }
  return (
    !sentAt && (
      <span className="row">
        <Button
          icon={RotateCw}
          size="small"
          variant="quiet"
          label="Try again now"
          onPress={() => api.deliveries.retry({ id })}
        />
        <Button icon={Trash2} size="small" variant="quiet" label="Discard" onPress={discard} />
      </span>
    )
  );
}

const COLUMNS: Column<Delivery>[] = [
  { title: 'Status', width: 100, cell: DeliveryStatus },
  { title: 'Written', width: 156, cell: ({ createdAt }) => <Time at={createdAt} /> },
  { title: 'To', width: '2fr', cell: ({ recipient }) => recipient },
  { title: 'Notices', width: 72, align: 'end', hideBelow: 860, cell: ({ notices }) => notices },
  { title: 'Tries', width: 56, align: 'end', cell: ({ attempts }) => attempts },
  { title: 'Last error', width: '3fr', cell: LastError },
  { title: 'Actions', hideTitle: true, width: 80, cell: Actions },
];

export function Deliveries(): ReactNode {
  const query = usePagedQuery((after?: number) => api.deliveries.list({ after }), []);
  return (
    <Table
      label="Deliveries"
      query={query}
      columns={COLUMNS}
      rows={query.rows}
      rowKey={({ id }) => id}
      empty={
        <Empty icon={Send} title="Nothing has been sent">
          Each mail and webhook call is listed here, with what the server said if it failed.
        </Empty>
      }
    />
  );
}
