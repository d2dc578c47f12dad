import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { afterAll } from 'vitest';
import { scratchFolder, until } from './harness.ts';

/** What one test file starts on loopback, stopped when the file is done. */
export function useServers() {
  const cleanUps = [];
  afterAll(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });
  const folder = scratchFolder((cleanUp) => cleanUps.push(cleanUp));

  async function listen(server) {
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    cleanUps.push(() => {
      server.closeAllConnections?.();
      server.close();
    });
    return (server.server ?? server).address().port;
  }

  async function launch(program, args, port) {
    const child = spawn(program, args, { cwd: folder });
    let said = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (bytes) => (said += bytes));
    const exited = once(child, 'exit');
    cleanUps.push(() => child.kill('SIGKILL') && exited);
    await Promise.race([
      until(() => answers(port)),
      exited.then(() => Promise.reject(new Error(`${program} ended: ${said}`))),
    ]);
    return { said: () => said };
  }

  function certificate() {
    const [keyFile, certFile] = [`${folder}/tls.key`, `${folder}/tls.crt`];
    const request =
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', [...request.split(' '), '-keyout', keyFile, '-out', certFile], {
      stdio: 'ignore',
    });
    return { keyFile, certFile, key: readFileSync(keyFile, 'utf8'), cert: readFileSync(certFile, 'utf8') };
  }

  return { folder, listen, launch, certificate };
}

export async function unusedPort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function answers(port) {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(Boolean(socket.destroy()))).on('error', () =>
      resolve(false),
    );
  });
}
