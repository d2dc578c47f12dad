import { messageOf } from '../../src-main/model/errors.ts';

/** A failure's message. Where it names options of the command line, here they are fields of the dialog. */
export function messageInConsole(error: unknown): string {
  return messageOf(error)
    .replace('takes --again, --reason and', 'takes a tick at “Repeat once-per-date work”, a reason and')
    .replace('Pick one with --at', 'Pick one under “Planned time”');
}
