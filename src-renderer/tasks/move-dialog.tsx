import { type ReactNode, useState } from 'react';
import { counted } from '../../src-main/model/counted.ts';
import { api } from '../data/api.ts';
import { useDebounced } from '../data/use-debounced.ts';
import { useQuery } from '../data/use-query.ts';
import { Banner } from '../parts/banner.tsx';
import { ComboField } from '../parts/choices.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { openDialog } from '../parts/open-dialog.tsx';
import { toast } from '../parts/toast.tsx';
import { type Chosen, Names, titleOf } from './task-names.tsx';
import { TaskWarnings } from './task-warnings.tsx';

export async function moveTasks(chosen: Chosen): Promise<boolean> {
  return (await openDialog<boolean>((end) => <MoveDialog chosen={chosen} end={end} />)) ?? false;
}

function MoveDialog({ chosen, end }: { chosen: Chosen; end(moved?: boolean): void }): ReactNode {
  const [typed, setTyped] = useState('');
  const to = useDebounced(typed.trim());
  const { data: groups = [] } = useQuery(() => api.tasks.groups(), [], { live: false });
  const preview = useQuery(() => api.tasks.move({ ...chosen, to, dryRun: true }), [to], { live: false });
  const { moved = [], tied = [], warnings = [], ids } = (!preview.error && preview.data) || {};
  const isTied = new Set(tied);
  const isCurrent = to === typed.trim() && !preview.loading;

  async function run(): Promise<void> {
    await api.tasks.move({ ids, to });
    toast(`Moved ${titleOf(moved)} to ${to || 'no group'}.`);
    end(true);
  }
  return (
    <Dialog
      title="Move to a group"
      onClose={end}
      submit={{
        label: moved.length > 0 ? `Move ${counted(moved.length, 'task')}${to ? '' : ' to no group'}` : 'Move',
        disabled: !isCurrent || moved.length === 0,
        run,
      }}
    >
      <ComboField
        label="Group"
        placeholder="None"
        options={groups.flatMap(({ name, system }) => (name && !system ? name : []))}
        value={typed}
        onChange={setTyped}
        autoFocus
      />
      {preview.error && <Banner tone="warn">{preview.error.message}</Banner>}
      <TaskWarnings warnings={warnings} />
      {moved.length > 0 && <Names rows={moved.flatMap((name) => (isTied.has(name) ? [] : { name }))} />}
      {tied.length > 0 && (
        <>
          <p className="toned tone-warn">
            A task stays with its members, and a flow with its steps, so these move too:
          </p>
          <Names rows={tied.map((name) => ({ name }))} />
        </>
      )}
    </Dialog>
  );
}
