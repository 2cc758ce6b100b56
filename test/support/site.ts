import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';

/** A server on the host for a sandbox to reach. 127.0.0.1 would be the sandbox's own. */
export async function startSite(answer: RequestListener = (_, response) => response.end('from the site\n')) {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.2').unref(), 'listening');
  const rule = `127.0.0.2:${(server.address() as AddressInfo).port}`;
  return {
    rule,
    fetch: `curl -sS http://${rule}/`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
