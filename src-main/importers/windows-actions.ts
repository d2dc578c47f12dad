import type { JobInput, SingleJob } from '../model/jobs/job.ts';
import type { WindowsAction } from './windows-schema.ts';

type Note = (text: string) => void;

/** The job that does a task's actions, if any of them has an equivalent. */
export function jobForActions(actions: WindowsAction[], note: Note): JobInput | undefined {
  const jobs = actions.flatMap((action) => jobForAction(action, note) ?? []);
  if (jobs.length <= 1) return jobs[0];
  note(
    'Its actions became a composite, which stops at the first that fails. Task Scheduler carries on whatever the exit code.',
  );
  return { composite: jobs };
}

function jobForAction(action: WindowsAction, note: Note): SingleJob | undefined {
  if (action.Command) return commandJob(action.Command, action, note);
  if (action.To) {
    note('Its mail will go through the server in the mail settings.');
    return emailJob(action);
  }
  note(
    action.ClassId
      ? `Its COM handler ${action.ClassId} has no equivalent.`
      : 'An action that starts no program has no equivalent.',
  );
  return undefined;
}

/** Arguments are one raw line in which `%NAME%` is expanded, so the command needs cmd. */
function commandJob(
  program: string,
  { Arguments = '', WorkingDirectory }: WindowsAction,
  note: Note,
): SingleJob {
  const path = unquoted(program);
  if (/\$\(\w+\)/.test(Arguments))
    note('Its arguments hold $(...), which Task Scheduler fills in from the trigger and Belfry does not.');
  // Task Scheduler hands a batch file's arguments to cmd, and any other program's over as they are.
  const args = /\.(bat|cmd)$/i.test(path) ? Arguments : escapedForCmd(Arguments);
  const line =
    `${/^[\w.:\\-]+$/.test(path) ? path : `"${path}"`} ${args.replaceAll(/[\r\n]/g, ' ')}`.trimEnd();
  const folder = WorkingDirectory && unquoted(WorkingDirectory);
  if (folder?.includes('%')) return { command: `cd /d "${folder}" && ${line}`, shell: 'cmd' };
  return { command: line, shell: 'cmd', ...(folder && { cwd: folder }) };
}

function unquoted(path: string): string {
  return path.replace(/^"(.*)"$/, '$1');
}

function escapedForCmd(args: string): string {
  return args.replaceAll(/"[^"]*"?|[&|<>^]/g, (found) => (found.startsWith('"') ? found : `^${found}`));
}

function emailJob({ To = '', Cc, Bcc, Subject = '', Body, Attachments }: WindowsAction): SingleJob {
  const addresses = (list: string): string[] =>
    list
      .split(/[;,]/)
      .map((address) => address.trim())
      .filter(Boolean);
  const files = [Attachments?.File ?? []].flat();
  return {
    email: {
      to: addresses(To),
      ...(Cc && { cc: addresses(Cc) }),
      ...(Bcc && { bcc: addresses(Bcc) }),
      subject: Subject,
      ...(Body && { text: Body }),
      ...(files.length > 0 && { attachments: files.map((path) => ({ path })) }),
    },
  };
}
