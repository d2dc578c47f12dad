import { execFile } from 'node:child_process';
import type { ProcessTree } from './process-tree.ts';

/** Ctrl-C can only be sent from within the job's own hidden console, so a helper attaches to it. */
function ctrlCScript(pid: number): string {
  return `$k = Add-Type -Name Console -Namespace Belfry -PassThru -MemberDefinition '
[DllImport("kernel32.dll")] public static extern bool FreeConsole();
[DllImport("kernel32.dll")] public static extern bool AttachConsole(uint pid);
[DllImport("kernel32.dll")] public static extern bool SetConsoleCtrlHandler(IntPtr handler, bool add);
[DllImport("kernel32.dll")] public static extern bool GenerateConsoleCtrlEvent(uint kind, uint group);'
$k::FreeConsole()
if ($k::AttachConsole(${pid})) { $k::SetConsoleCtrlHandler([IntPtr]::Zero, $true); $k::GenerateConsoleCtrlEvent(0, 0) }`;
}

const LIST_SCRIPT = `Get-CimInstance Win32_Process | ForEach-Object { "$($_.ProcessId) $($_.ParentProcessId) $($_.CreationDate.Ticks)" }`;

function outputOf(program: string, args: string[]): Promise<string> {
  return new Promise((resolve) => {
    execFile(program, args, { windowsHide: true, timeout: 10_000 }, (_error, stdout) => resolve(stdout));
  });
}

function powershell(script: string): Promise<string> {
  const encoded = Buffer.from(script, 'utf16le').toString('base64');
  return outputOf('powershell.exe', ['-NoProfile', '-NonInteractive', '-EncodedCommand', encoded]);
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A process and its descendants on Windows, remembered so that they are found after it has gone. */
export class WindowsTree implements ProcessTree {
  private readonly root: number | undefined;
  private members: Set<number>;

  constructor(root: number | undefined) {
    this.root = root;
    this.members = new Set(root ? [root] : []);
  }

  async signal(signal?: 'SIGINT' | 'SIGKILL'): Promise<number> {
    this.members = new Set([...this.members].filter(isAlive));
    if (this.members.size === 0 || !this.root) return 0;
    if (signal === 'SIGINT') {
      await this.addDescendants();
      await powershell(ctrlCScript(this.root));
    }
    // Without /F this asks programs that have a window to close it.
    const pids = [...this.members].flatMap((pid) => ['/PID', String(pid)]);
    if (signal) await outputOf('taskkill.exe', [...pids, '/T', ...(signal === 'SIGKILL' ? ['/F'] : [])]);
    return this.members.size;
  }

  private async addDescendants(): Promise<void> {
    const rows = (await powershell(LIST_SCRIPT))
      .split('\n')
      .map((line) => line.trim().split(' ').map(Number));
    for (const member of this.members) {
      // A process older than its "parent" belongs to an earlier holder of that pid.
      const born = rows.find(([pid]) => pid === member)?.[2] ?? Number.POSITIVE_INFINITY;
      for (const [pid = 0, parent, started = 0] of rows)
        if (parent === member && started >= born) this.members.add(pid);
    }
  }
}
