const LONGEST_NAME = 60;
const MOST_WORDS = 4;
/** Enough to find the program, however long the line. */
const READ_AT_MOST = 2000;

/** Steps that only prepare for the real work. */
const PRELUDE = /^(cd|\.|source|export|test|\[\[?|if|fi|sleep|umask|set|ulimit|exit|command|!)$/;
/** Programs that run the program named after them. */
const WRAPPER =
  /^(then|do|exec|env|sudo|nice|ionice|nohup|flock|timeout|time|chronic|(ba|da|z|k)?sh|(python|php|perl|ruby|node)[\d.]*)$/;
const NOT_A_PROGRAM = /^(-|\d+[smhd]?$|\w+=|\$\{?\w+\}?$|[{(]+$)/;

/** A short name for a shell command: `cd /srv && nice ./backup.sh full >log` is `backup-full`. */
export function nameForCommand(command: string): string {
  const steps = command
    .slice(0, READ_AT_MOST)
    .split(/&&|\|\||[;|]/)
    .map((step) =>
      step
        .replace(/(\s\d)?[<>].*|\s#.*/s, '')
        .replaceAll(/["']/g, '')
        .trim()
        .split(/\s+/),
    );
  const words = steps.map(tellingWords).find((found) => found.length > 0) ?? [fileName(steps[0]?.[0] ?? '')];
  const name = words.join('-').replaceAll(/[^\p{L}\p{N}_]+/gu, '-');
  return [...name].slice(0, LONGEST_NAME).join('').replaceAll(/^-|-$/g, '') || 'cron-job';
}

function tellingWords(step: string[]): string[] {
  if (PRELUDE.test(step[0] ?? '')) return [];
  let lockFileFollows = false;
  const start = step.findIndex((word, index) => {
    if (!word || NOT_A_PROGRAM.test(word) || step[index - 1] === '-u') return false;
    const isProgram = !lockFileFollows && !WRAPPER.test(fileName(word));
    lockFileFollows = fileName(word) === 'flock';
    return isProgram;
  });
  if (start === -1) return [];
  const [program = '', ...args] = step.slice(start);
  // Only the plain words before any option: what follows an option may be a password.
  const end = args.findIndex((word) => !/^\p{L}[\p{L}\p{N}_:-]*$/u.test(word));
  return [fileName(program), ...args.slice(0, end === -1 ? undefined : end)].slice(0, MOST_WORDS);
}

function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(/\.\w{1,4}$/, '');
}
