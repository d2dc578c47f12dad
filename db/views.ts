import type { HolidaySet } from '../src-main/model/holidays/holiday-set.ts';
import type { Run } from '../src-main/model/runs/run.ts';
import type { Settings } from '../src-main/model/settings/settings.ts';
import type { TaskDefinition, TaskStatus } from '../src-main/model/tasks/task.ts';

export interface StoredCursor {
  through: number;
  spent: number[];
  since: number;
  calendarVersion: number;
}

export interface TaskRow {
  id: number;
  name: string;
  groupName: string;
  status: TaskStatus;
  revision: number;
  timezone: string;
  error: string | null;
  suspendedAt: string | null;
  suspendedBy: string | null;
  suspendedReason: string | null;
  /** Any login with the right to edit can store one, so it is checked before it is used. */
  definition: TaskDefinition;
  savedBy: string;
  savedAt: string;
  cursor: StoredCursor | null;
}

export type RunRow = Omit<Run, 'group'> & { groupName: string };

export interface DoerRow {
  id: number;
  name: string;
  host: string;
  status: 'alive' | 'draining' | 'stopped' | 'lost';
  running: number;
  slots: number;
  os: string;
  version: string;
  pid: number;
  login: string;
  labels: string[];
  /** What `runOn` may name to reach it, in lower case. */
  tags: string[];
  hasKey: boolean;
  /** How far its own clock is ahead of the database's. */
  skewMs: number;
  startedAt: string;
  lastSeen: string;
}

export interface MaintenanceRow {
  id: number;
  groupName: string | null;
  startsAt: string;
  endsAt: string;
  reason: string;
  createdBy: string;
  passedOver: number;
}

interface Saved {
  savedBy: string;
  savedAt: string;
}

/** The views that a login may read. Each shows only what its rights allow. */
export interface Views {
  taskList: TaskRow;
  taskCountList: { groupName: string; status: TaskStatus; count: number };
  taskLinkList: {
    task: string;
    kind: 'after' | 'member';
    needs: string;
    groupName: string;
    needsGroup: string;
  };
  revisionList: Saved & {
    id: number;
    taskId: number;
    number: number;
    name: string;
    groupName: string;
    definition: TaskDefinition;
  };
  runHistory: RunRow;
  doerList: DoerRow;
  maintenanceList: MaintenanceRow;
  calendar: { version: number; sets: HolidaySet[] };
  calendarHistory: { version: number; sets: HolidaySet[] };
  holidaySetList: Saved & { name: string; definition: HolidaySet; version: number };
  secretList: {
    name: string;
    /** Null for a secret that the settings and every group may use. */
    groupName: string | null;
    /** `missing`: named, and never set. `key-replaced`: sealed to a key that was given up. */
    status: 'set' | 'missing' | 'key-replaced';
    setBy: string | null;
    setAt: string | null;
    taskCount: number;
    /** The first five tasks that name it. */
    tasks: string[];
    inSettings: boolean;
  };
  currentSettings: { version: number; value: Settings };
}
