/** The little of PostgreSQL's protocol that the host must understand. A message is a type, a length and a body. */

const QUERY = 0x51;
const SYNC = 0x53;
const NOTIFICATION = 0x41;

/** "Authentication succeeded", then "ready for a query". */
export const WELCOME = Uint8Array.of(0x52, 0, 0, 0, 8, 0, 0, 0, 0, 0x5a, 0, 0, 0, 5, 0x49);

const HEADER_BYTES = 5;

/** Gathers a client's bytes into requests: runs of messages, each ended by one that calls for an answer. */
export class RequestReader {
  #chunks: Buffer[] = [];
  #bytes = 0;
  #needed = HEADER_BYTES;
  #messages: Buffer[] = [];
  #greeted = false;

  /** The first request of a connection is its greeting, which has a length and no type. */
  read(chunk: Buffer): Buffer[] {
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    if (this.#bytes < this.#needed) return [];
    const requests: Buffer[] = [];
    let rest = Buffer.concat(this.#chunks);
    for (;;) {
      this.#needed = rest.length < HEADER_BYTES ? HEADER_BYTES : this.#sizeOfFirst(rest);
      if (rest.length < this.#needed) break;
      this.#messages.push(rest.subarray(0, this.#needed));
      if (!this.#greeted || rest[0] === QUERY || rest[0] === SYNC) {
        requests.push(Buffer.concat(this.#messages.splice(0)));
      }
      this.#greeted = true;
      rest = rest.subarray(this.#needed);
    }
    this.#chunks = [rest];
    this.#bytes = rest.length;
    return requests;
  }

  #sizeOfFirst(bytes: Buffer): number {
    return Math.max(HEADER_BYTES, this.#greeted ? 1 + bytes.readUInt32BE(1) : bytes.readUInt32BE(0));
  }
}

export function isListen(request: Buffer): boolean {
  return request[0] === QUERY && request.toString('latin1', HEADER_BYTES, HEADER_BYTES + 7) === 'listen ';
}

export function queryMessage(text: string): Buffer {
  const message = Buffer.from(`Q....${text}\0`);
  message.writeUInt32BE(message.length - 1, 1);
  return message;
}

/** The notifications among an answer's messages. */
export function notificationsIn(answer: Buffer): Buffer[] {
  const found: Buffer[] = [];
  for (let start = 0; start < answer.length; ) {
    const end = start + 1 + answer.readUInt32BE(start + 1);
    if (answer[start] === NOTIFICATION) found.push(answer.subarray(start, end));
    start = end;
  }
  return found;
}

/** An answer ends with the session's state: idle, or in a transaction. */
export function leavesTransactionOpen(answer: Buffer): boolean {
  return answer.at(-1) !== 0x49;
}
