// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a job names a run value

import { execFileSync } from 'node:child_process';
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { freePort } from '../support/postgres.ts';
import { requireProgram } from '../support/programs.ts';
import { tempFolder } from '../support/scratch.ts';
import { until } from '../support/until.ts';
import { jobRunnerForTests } from './harness.ts';
import { launch, listen } from './servers.ts';

const { run, start } = jobRunnerForTests();
const folder = tempFolder();
const activemq = '/usr/share/activemq/lib/*';
const jar = `${folder}/echo.jar`;
const [rmiPort, brokerPort] = [await freePort(), await freePort()];
const jndi = (factory, url) => ({ 'java.naming.factory.initial': factory, 'java.naming.provider.url': url });
/** Each JVM lives for a moment, which it would mostly spend on optimising. */
const jvmOptions = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];
const broker = (port) => ({
  jvmOptions,
  classpath: activemq,
  jndi: jndi('org.apache.activemq.jndi.ActiveMQInitialContextFactory', `tcp://127.0.0.1:${port}`),
});
let counterparts: { said(): string };

const installed =
  requireProgram('javac', 'apt-get install default-jdk-headless') &&
  requireProgram('/usr/share/activemq/lib', 'apt-get install activemq');

describe.skipIf(!installed)('with a JDK', () => {
  beforeAll(async () => {
    const classes = `${folder}/classes`;
    execFileSync('javac', [
      ...jvmOptions.map((option) => `-J${option}`),
      '-cp',
      activemq,
      '-d',
      classes,
      fileURLToPath(new URL('Counterparts.java', import.meta.url)),
    ]);
    execFileSync('jar', ['cfe', jar, 'Counterparts$Echo', '-C', classes, '.']);
    counterparts = await launch(
      'java',
      [...jvmOptions, '-cp', `${classes}:${activemq}`, 'Counterparts', rmiPort, brokerPort],
      brokerPort,
    );
    await until(() => counterparts.said().includes('ready'));
  });

  test('a jar or a main class runs, and its exit code decides', async () => {
    const done = await run({
      java: jar,
      arguments: ['a b', '${BELFRY_BUSINESS_DATE}'],
      jvmOptions: '-Dmode=full',
    });
    expect(done).toMatchObject({ status: 'done', output: 'a b|2030-03-31 full close\n' });
    expect(await run({ java: { mainClass: 'Counterparts$Echo', classpath: jar } })).toMatchObject({
      status: 'error',
      exitCode: 4,
    });
    expect((await run({ java: jar, javaHome: '/no/jdk' })).message).toBe(
      'Could not start /no/jdk/bin/java: there is no such program.',
    );
  });

  test('a failure is named by its exception, however deep the stack', async () => {
    const { message } = await run({
      java: { mainClass: 'Counterparts$Thrower', classpath: jar },
      jvmOptions,
    });
    expect(message).toBe(
      'Exit code 1: java.lang.IllegalStateException: The book is locked. Caused by: java.io.IOException: Disk full',
    );
  });

  test.each([
    ['queue', 'orders'],
    ['topic', 'news'],
  ])('a message reaches a %s', async (kind, name) => {
    const jms = {
      ...broker(brokerPort),
      [kind]: name,
      text: '<für>${BELFRY_TARGET}</für>',
      properties: { day: '${BELFRY_BUSINESS_DATE}' },
    };
    expect(await run({ jms }, { run: { target: 'a&b' } })).toMatchObject({
      status: 'done',
      output: expect.stringContaining(`to ${kind} ${name}`),
    });
    await until(() => counterparts.said().includes(`${kind}://${name} <für>a&amp;b</für> 2030-03-31`));
  });

  test('a broker that is down is named, and a kill stops one that hangs', async () => {
    const jms = { queue: 'orders', text: 'x' };
    expect((await run({ jms: { ...jms, ...broker(await freePort()) } })).message).toMatch(
      /Could not connect to broker.*Connection refused/,
    );
    let connected = false;
    const port = await listen(createServer((socket) => (connected = Boolean(socket.on('error', () => {})))));
    const job = start({ jms: { ...jms, ...broker(port) } });
    await until(() => connected);
    job.running.kill();
    expect(await job.ended).toMatchObject({ status: 'killed', message: expect.stringContaining('far end') });
  });

  test('an MBean is read and called, with a password', async () => {
    const call = (options, pw = 'jmx-pw') =>
      run(
        {
          jmx: {
            url: `127.0.0.1:${rmiPort}`,
            user: 'ops',
            password: { secret: 'pw' },
            jvmOptions,
            ...options,
          },
        },
        { secrets: { pw } },
      );
    const mbean = 'java.lang:type=Threading';
    expect((await call({ mbean, attribute: 'ThreadCount' })).report.metrics.ThreadCount).toBeGreaterThan(1);
    expect(await call({ mbean, operation: 'getThreadInfo', arguments: ['2'] })).toMatchObject({
      status: 'done',
      output: expect.stringContaining('threadName='),
    });
    expect((await call({ mbean, attribute: 'ThreadCount' }, 'guess')).message).toMatch(
      /SecurityException: Wrong password/,
    );
  });

  test('a remote object is found through JNDI and called with typed arguments', async () => {
    const ejb = {
      name: 'Ledger',
      method: 'close',
      classpath: jar,
      jvmOptions,
      jndi: jndi('com.sun.jndi.rmi.registry.RegistryContextFactory', `rmi://127.0.0.1:${rmiPort}`),
    };
    const call = (book) => run({ ejb, arguments: ['${BELFRY_BUSINESS_DATE}', book] });
    expect(await call('41')).toMatchObject({ status: 'done', output: 'closed SUNDAY 42\n' });
    expect((await call('0')).message).toBe('java.lang.IllegalStateException: The book is locked');
    expect((await call('many')).message).toContain(
      'fit no form of close, which takes [[java.time.LocalDate, int]]',
    );
  });
});
