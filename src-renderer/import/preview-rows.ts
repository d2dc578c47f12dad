import type { FileChange, FileReport } from '../../src-main/operations/file-report.ts';

/** Something in the file: a change, or a line that has only notes. */
export interface PreviewRow {
  key: number;
  title: string;
  where?: string;
  change?: FileChange;
  notes: string[];
}

/** What yields no task comes first, since nothing else will remind anyone of it. */
export function previewRows({ changes, notes }: FileReport): PreviewRow[] {
  const notesAt = new Map<string | undefined, string[]>();
  for (const { where, text } of notes) notesAt.set(where, [...(notesAt.get(where) ?? []), text]);
  const placed = new Set(changes.map(({ where }) => where));
  const loose = [...notesAt].filter(([where]) => !placed.has(where));
  return [
    ...loose.map(([where, notes]) => ({ title: where ?? '', notes })),
    ...changes.map((change) => ({
      title: change.title,
      where: change.where,
      change,
      notes: notesAt.get(change.where) ?? [],
    })),
  ].map((row, key) => ({ ...row, key }));
}
