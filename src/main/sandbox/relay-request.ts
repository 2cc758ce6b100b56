import {
  type IncomingHttpHeaders,
  type IncomingMessage,
  type OutgoingHttpHeaders,
  request,
  type ServerResponse,
} from 'node:http';
import { type Duplex, pipeline } from 'node:stream';
import { messageOf } from '../../shared/errors.ts';

const HOP_BY_HOP = new Set([
  'connection',
  'proxy-connection',
  'keep-alive',
  'proxy-authorization',
  'proxy-authenticate',
  'te',
  // Trailers are not passed on, and Node throws at announcing them on a message that is not chunked.
  'trailer',
  'upgrade',
]);

/** Unless it is listened for, such an answer ends Node's request with neither a response nor an error. */
export const UNASKED_UPGRADE = 'the server switched to another protocol';

/** The length goes last: once Node has seen it, it garbles or rejects a file name that is not ASCII. */
export const endToEnd = ({
  'content-length': length,
  ...headers
}: IncomingHttpHeaders): IncomingHttpHeaders => ({
  ...Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.has(name))),
  ...(length !== undefined && { 'content-length': length }),
});

export function answerInWords(response: ServerResponse, status: number, text: string): void {
  if (response.headersSent) response.destroy();
  else
    response
      .writeHead(status, { 'content-type': 'text/plain; charset=utf-8', 'x-content-type-options': 'nosniff' })
      .end(`${text}\n`);
}

/** Passes one HTTP request on over a connection of its own, and its response back. */
export function relayRequest(
  incoming: IncomingMessage,
  response: ServerResponse,
  socket: Duplex,
  { path, headers }: { path: string; headers: OutgoingHttpHeaders },
  adjust: (headers: IncomingHttpHeaders) => OutgoingHttpHeaders = (same) => same,
): void {
  const fail = (error: unknown) =>
    answerInWords(response, 502, `Caisson could not pass this on: ${messageOf(error)}`);
  response.on('close', () => {
    socket.destroy();
    // Many clients read no answer until they have sent everything.
    incoming.unpipe().resume();
  });
  try {
    const outgoing = request({
      method: incoming.method,
      path,
      headers,
      setHost: false,
      createConnection: () => socket,
    });
    let received: IncomingMessage | undefined;
    outgoing.on('error', (error) => received?.complete || fail(error));
    outgoing.on('upgrade', () => fail(new Error(UNASKED_UPGRADE)));
    outgoing.on('response', (answer) => {
      received = answer;
      try {
        response.writeHead(answer.statusCode ?? 502, adjust(endToEnd(answer.headers)));
        pipeline(answer, response, () => {});
      } catch (error) {
        fail(error);
      }
    });
    incoming.pipe(outgoing);
  } catch (error) {
    fail(error);
  }
}

/** Joins two connections until either fails or both have ended. */
export function splice(one: Duplex, other: Duplex): void {
  pipeline(one, other, () => {});
  pipeline(other, one, () => {});
}
