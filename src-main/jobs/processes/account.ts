import { execFile } from 'node:child_process';
import { userInfo } from 'node:os';
import { promisify } from 'node:util';

export interface Account {
  name: string;
  uid: number;
  gid: number;
  groups: number[];
  home: string;
  shell: string;
}

async function ask(program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { timeout: 30_000 })).stdout.trim();
}

/** The account that a job's `user` names, or nothing if that is the Doer's own. */
export async function otherAccount(user: string): Promise<Account | undefined> {
  if (process.platform === 'win32') {
    const own = userInfo().username;
    if ([own, `${process.env.USERDOMAIN}\\${own}`].some((name) => name.toLowerCase() === user.toLowerCase()))
      return undefined;
    throw new Error(
      `On Windows a job cannot run as another user. Run a Doer as ${user}, and name it in "runOn".`,
    );
  }
  const asking =
    process.platform === 'darwin' ? ask('id', '-P', '--', user) : ask('getent', 'passwd', '--', user);
  const entry = await asking.catch((error: { code?: unknown }) => {
    throw typeof error.code === 'number' ? new Error(`There is no user "${user}" on this machine.`) : error;
  });
  const fields = entry.split(':');
  const [name = user, , uid, gid] = fields;
  const [home = '/', shell = ''] = fields.slice(-2);
  if (Number(uid) === process.getuid?.()) return undefined;
  if (process.getuid?.() !== 0)
    throw new Error(
      `Only a Doer that runs as root can run a job as ${name}. This one runs as ${userInfo().username}.`,
    );
  const groups = (await ask('id', '-G', '--', name)).split(' ').map(Number);
  return { name, uid: Number(uid), gid: Number(gid), groups, home, shell };
}
