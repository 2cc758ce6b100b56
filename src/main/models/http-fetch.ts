import type { IncomingMessage } from 'node:http';

/**
 * `fetch` over `node:http`. The built-in one compiles its parser at the first request, gives up on a slow
 * local model after five minutes, and takes Anthropic's and Google's key headers along on a redirect.
 */
export async function httpFetch(target: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const { method, body, signal } = init;
  const url = new URL(target instanceof Request ? target.url : target);
  const { request } =
    url.protocol === 'https:'
      ? process.getBuiltinModule('node:https')
      : process.getBuiltinModule('node:http');
  const headers = Object.fromEntries(new Headers(init.headers));
  signal?.throwIfAborted();
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = request(url, { method, headers }, resolve).on('error', reject).end(body);
    // The `signal` option destroys with an error, which goes uncaught if the socket is on its way back to the pool.
    signal?.addEventListener('abort', () => outgoing.destroy(), { once: true });
  });
  return new Response(ReadableStream.from(response), {
    status: response.statusCode,
    headers: Object.entries(response.headers).map(([name, value]) => [name, String(value)]),
  });
}
