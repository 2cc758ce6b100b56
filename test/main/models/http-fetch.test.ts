import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { httpFetch } from '../../../src/main/models/http-fetch.ts';

/** A server that answers the first request on each connection, and gives later ones to `onReuse`. */
async function connectedTo(onReuse: RequestListener) {
  const connections = new Set<unknown>();
  const server = createServer((request, response) => {
    if (connections.has(request.socket)) return onReuse(request, response);
    response.end(`connection ${connections.add(request.socket).size}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const post = async (signal?: AbortSignal) =>
    (await httpFetch(url, { method: 'POST', body: '{}', signal })).text();
  await post();
  await setImmediate();
  return { post, connections };
}

test('a kept connection that the server has closed is replaced at once', async () => {
  const { post } = await connectedTo(({ socket }) => socket.destroy());
  expect(await post()).toBe('connection 2');
});

test('a request aborted on a kept connection is not sent again', async () => {
  const stop = new AbortController();
  const reason = new Error('Stopped');
  const { post, connections } = await connectedTo(() => stop.abort(reason));
  await expect(post(stop.signal)).rejects.toBe(reason);
  expect(connections.size).toBe(1);
});
