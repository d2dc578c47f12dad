import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type Arena, instantAhead, type Running } from '../contender.ts';
import { startPeer } from './peer-process.ts';

const JARS = ['quartz2', 'postgresql', 'HikariCP', 'slf4j-api', 'slf4j-nop'].map(
  (name) => `/usr/share/java/${name}.jar`,
);
const PACKAGES =
  'default-jdk-headless libquartz2-java libpostgresql-jdbc-java libhikaricp-java libslf4j-java';

export async function quartz({ url, home }: Arena): Promise<Running> {
  if (!JARS.every(existsSync))
    throw new Error(`Quartz is not installed. Install it with: apt-get install ${PACKAGES}`);
  const classPath = [...JARS, home].join(':');
  execFileSync('javac', [
    '-cp',
    classPath,
    '-d',
    home,
    fileURLToPath(new URL('QuartzWorker.java', import.meta.url)),
  ]);
  const { host, pathname, username } = new URL(url);
  const worker = await startPeer('java', [
    '-cp',
    classPath,
    'QuartzWorker',
    `jdbc:postgresql://${host}${pathname}?user=${username}`,
  ]);
  return {
    async burst(count) {
      const plannedAt = instantAhead(2000 + count * (count > 1000 ? 1.5 : 4));
      return { plannedAt, enteredAt: await worker.ask(`${count} ${plannedAt}`) };
    },
    stop: worker.stop,
  };
}
