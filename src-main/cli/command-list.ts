import type { Command } from 'commander';

/** Each file in `commands/` adds one subject's commands. `--help` lists them in this order, under these headings. */
export const commandList: [heading: string, add: (program: Command) => void][] = [];
