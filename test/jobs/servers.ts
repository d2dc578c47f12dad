import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { cleanUpLater, tempFolder } from '../support/scratch.ts';
import { until } from '../support/until.ts';

/** Starts a server of this process on loopback, until the test file is done. Returns its port. */
export async function listen(server) {
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  cleanUpLater(() => {
    server.closeAllConnections?.();
    server.close();
  });
  return (server.server ?? server).address().port;
}

/** Starts a program, and waits until it answers on a port. */
export async function launch(program, args, port) {
  const child = spawn(program, args, { cwd: tempFolder() });
  const said = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (bytes) => said.push(bytes));
  const exited = once(child, 'exit');
  cleanUpLater(() => child.kill('SIGKILL') && exited);
  const failed = exited.then(() => Promise.reject(new Error(`${program} ended: ${said.join('')}`)));
  await Promise.race([until(() => answers(port)), failed]);
  return { said: () => Buffer.concat(said).toString() };
}

/** A self-signed certificate for 127.0.0.1. */
export function certificate() {
  const folder = tempFolder();
  const [keyFile, certFile] = [`${folder}/tls.key`, `${folder}/tls.crt`];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test';
  const more = ['-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', keyFile, '-out', certFile];
  execFileSync('openssl', [...request.split(' '), ...more], { stdio: 'ignore' });
  return { keyFile, certFile, key: readFileSync(keyFile, 'utf8'), cert: readFileSync(certFile, 'utf8') };
}

function answers(port) {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(Boolean(socket.destroy())));
    socket.on('error', () => resolve(false));
  });
}
