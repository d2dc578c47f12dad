import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { packageFile } from '../../src-main/store/package-files.ts';

export interface Finished {
  ms: number;
  firstOutputMs: number;
  /** The most memory that it held, in MB. */
  peak: number;
}

const REPORT_PEAK =
  'data:text/javascript,import{writeSync}from"node:fs";process.on("exit",()=>writeSync(3,""+process.resourceUsage().maxRSS))';

export async function runNode(args: string[]): Promise<Finished> {
  const from = performance.now();
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit', 'pipe'] });
  let [firstOutputMs, peak] = [Number.NaN, Number.NaN];
  child.stdout?.once('data', () => (firstOutputMs = performance.now() - from)).resume();
  child.stdio[3]?.on('data', (kilobytes) => (peak = Number(kilobytes) / 1024));
  const [status] = await once(child, 'close');
  if (status !== 0) throw new Error(`node ${args.join(' ')} exited with ${status}.`);
  return { ms: performance.now() - from, firstOutputMs, peak };
}

export function runBelfry(url: string, args: string[], { weigh = false } = {}): Promise<Finished> {
  return runNode([
    ...(weigh ? ['--import', REPORT_PEAK] : []),
    packageFile('dist', 'cli.js'),
    '--database',
    url,
    ...args,
  ]);
}
