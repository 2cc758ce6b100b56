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
  'upgrade',
]);

export const endToEnd = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.has(name)));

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
  response.on('close', () => socket.destroy());
  try {
    const outgoing = request({
      method: incoming.method,
      path,
      headers,
      setHost: false,
      createConnection: () => socket,
    });
    outgoing.on('error', fail).on('response', (answer) => {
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
