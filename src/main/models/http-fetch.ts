import type { IncomingMessage } from 'node:http';
import { codeOf } from '../../shared/errors.ts';

/**
 * `fetch` over `node:http`. The built-in one compiles its parser at the first request, gives up on a slow
 * local model after five minutes, and takes Anthropic's and Google's key headers along on a redirect.
 */
export async function httpFetch(target: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const response = await send(new URL(target instanceof Request ? target.url : target), init);
  return new Response(ReadableStream.from(response), {
    status: response.statusCode,
    headers: Object.entries(response.headers).map(([name, value]) => [name, String(value)]),
  });
}

function send(url: URL, init: RequestInit): Promise<IncomingMessage> {
  const { method, body, signal } = init;
  const { request } =
    url.protocol === 'https:'
      ? process.getBuiltinModule('node:https')
      : process.getBuiltinModule('node:http');
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const outgoing = request(url, { method, headers: Object.fromEntries(new Headers(init.headers)) });
    let answered = false;
    outgoing.on('response', (response) => {
      answered = true;
      resolve(response);
    });
    outgoing.on('error', (error) => {
      // llama.cpp offers to keep a connection and then closes it. That deserves no back-off.
      const wasStale = outgoing.reusedSocket && /^(ECONNRESET|EPIPE)$/.test(codeOf(error) ?? '');
      if (wasStale && !answered) resolve(send(url, init));
      else reject(error);
    });
    // The `signal` option destroys with an error, which goes uncaught if the socket is on its way back to the pool.
    signal?.addEventListener('abort', () => outgoing.destroy(), { once: true });
    outgoing.end(body);
  });
}
