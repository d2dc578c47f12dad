import type { ReactNode } from 'react';
import { counted } from '../../src-main/model/counted.ts';
import type { HolidaySetInput } from '../../src-main/model/holidays/holiday-set.ts';
import { MOVE_WORDS } from '../../src-main/model/holidays/holiday-words.ts';
import type { SetView } from '../../src-main/operations/holidays/holidays.ts';
import type { SaveOptions, SetChange } from '../../src-main/operations/holidays/save-holiday-set.ts';
import { api } from '../data/api.ts';
import { useZone } from '../data/desktop-state.ts';
import { confirm } from '../parts/confirm.tsx';
import { Time } from '../parts/time.tsx';

const MOST_MOVES_SHOWN = 100;

/** The right to change holidays counts only when it is held for all groups. */
export const MAY_CHANGE = { needs: 'holidays', group: null } as const;

/** Makes a change to a set, after showing the runs that it would move. Nothing if the person thinks better of it. */
export async function changeSet(
  { version }: SetView,
  change: (options: SaveOptions) => Promise<SetChange>,
): Promise<SetChange | undefined> {
  const preview = await change({ dryRun: true, expectedVersion: version });
  const { moveCount } = preview;
  const agreed =
    moveCount === 0 ||
    (await confirm({
      title: 'This changes planned runs',
      body: <Moves {...preview} />,
      action: 'Save and re-plan',
      danger: preview.moves.some(({ effect }) => effect === 'missed'),
      width: 760,
    }));
  return agreed ? change({ expectedVersion: version }) : undefined;
}

/** Saves some keys of a set. False if the person thinks better of it. */
export async function saveSet(set: SetView, keys: HolidaySetInput): Promise<boolean> {
  const definition = { ...set.definition, ...keys };
  return (await changeSet(set, (options) => api.holidays.save({ definition, ...options }))) !== undefined;
}

function Moves({ moves, moveCount }: SetChange): ReactNode {
  const zone = useZone();
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the keyboard */}
      <div className="holiday-moves" tabIndex={0}>
        <table aria-label="Runs that change">
          <thead>
            <tr>
              {['Task', 'Was', 'Becomes', 'Effect'].map((title) => (
                <th key={title}>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {moves.slice(0, MOST_MOVES_SHOWN).map(({ task, from, to, effect, count }, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes, and merged runs look alike
              <tr key={index}>
                <td className="strong">{task}</td>
                <td>
                  <Time at={from} />
                </td>
                <td>
                  <Time at={to} />
                </td>
                <td className={effect === 'missed' ? 'tone-bad toned' : undefined}>
                  {MOVE_WORDS[effect]}
                  {count > 1 && ` (${counted(count, 'run')} that day)`}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p className="muted small">
        {moveCount > MOST_MOVES_SHOWN &&
          `These are the first ${MOST_MOVES_SHOWN} of ${moveCount.toLocaleString('en-US')}. `}
        Times are in {zone}. The list covers active tasks, for a year from the first day that changes.
      </p>
    </>
  );
}
