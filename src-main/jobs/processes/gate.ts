import type { ProcessSpec } from './launcher-messages.ts';
import { SYSTEM_SHELL } from './shell-invocation.ts';

const GATE = 'read -r BELFRY_GATE <&3 || exit 1; unset BELFRY_GATE; exec 3<&-;';
const PASSES_THROUGH_SHELL = /^(?!LD_|DYLD_|BASH|GCONV_|(ENV|IFS|SHELLOPTS|PS4|OPTIND|PWD)$)[A-Za-z_]\w*$/;

/** Whether a shell can wait in this process's place, with nothing run early and nothing changed. */
export function canWaitAtGate({ script, env, program }: ProcessSpec): boolean {
  if (process.platform === 'win32' || script || program.startsWith('-')) return false;
  return Object.keys(env).every((name) => PASSES_THROUGH_SHELL.test(name));
}

/**
 * The same process, as a shell that first waits for a line on descriptor 3. Creating a process is most of the cost
 * of starting a command, and this pays it before the planned time. If the launcher goes, the shell just exits.
 */
export function behindGate(spec: ProcessSpec): ProcessSpec {
  const [flag, line, ...more] = spec.args;
  // On the command's own first line, so that the shell's messages keep their line numbers.
  if (spec.program === SYSTEM_SHELL && flag === '-c' && line && !line.startsWith('-'))
    return { ...spec, args: [flag, `${GATE} ${line}`, ...more] };
  return {
    ...spec,
    program: SYSTEM_SHELL,
    args: ['-c', `${GATE} exec "$@"`, 'sh', spec.program, ...spec.args],
  };
}
