import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { answerInWords, endToEnd, relayRequest, splice } from './relay-request.ts';

/** The page may run its own code and talk to its own server. The browser's network is not the sandbox's to use. */
const POLICY = [
  "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:",
  "form-action 'self'",
  "frame-ancestors 'none'",
  "base-uri 'self'",
  'sandbox allow-scripts allow-same-origin allow-forms allow-modals',
].join('; ');

/** Headers with which a page could have the browser reach elsewhere. */
const OUTWARD =
  /^(content-security-policy.*|refresh|link|report-to|reporting-endpoints|nel|alt-svc|speculation-rules)$/;

export interface Preview {
  url: string;
  close(): void;
}

/**
 * Shows a sandbox's port to the user's browser. Its host name is random: no other page can guess it, and it
 * shares no origin, and no cookie, with Caisson or anything else on this machine.
 */
export async function openPreview(port: number, dial: () => Duplex): Promise<Preview> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const host = `${randomBytes(16).toString('hex')}.localhost:${(server.address() as AddressInfo).port}`;
  const [origin, inside] = [`http://${host}`, `http://localhost:${port}`];

  // Development servers turn away names that they do not know.
  const inward = ({ headers }: IncomingMessage) => ({
    ...endToEnd(headers),
    host: `localhost:${port}`,
    ...(headers.origin === origin && { origin: inside }),
  });
  const outward = ({ location, ...headers }: IncomingHttpHeaders) => {
    const to =
      location === undefined ? null : URL.parse(location.replace('//127.0.0.1:', '//localhost:'), inside);
    return {
      ...Object.fromEntries(Object.entries(headers).filter(([name]) => !OUTWARD.test(name))),
      ...(to?.origin === inside && { location: origin + to.pathname + to.search + to.hash }),
      'content-security-policy': POLICY,
      'referrer-policy': 'no-referrer',
      'x-dns-prefetch-control': 'off',
    };
  };

  server.on('request', (incoming, response) => {
    if (incoming.headers.host !== host)
      return answerInWords(response, 403, 'This is not the address of a preview.');
    // A service worker could answer for the page itself, without the policy.
    if (incoming.headers['service-worker'])
      return answerInWords(response, 403, 'A preview has no service workers.');
    return relayRequest(
      incoming,
      response,
      dial(),
      { path: incoming.url ?? '/', headers: inward(incoming) },
      outward,
    );
  });
  server.on('upgrade', (incoming, browser: Duplex, head) => {
    const refuse = () => void browser.destroy();
    browser.on('error', refuse);
    if (incoming.headers.host !== host || incoming.headers.origin !== origin) return refuse();
    const headers = { ...inward(incoming), connection: 'upgrade', upgrade: 'websocket' };
    const asking = request({ path: incoming.url, headers, createConnection: dial });
    return void asking
      .on('upgrade', (answer, socket, rest) => {
        const lines = Object.entries(answer.headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
        browser.write(
          Buffer.concat([Buffer.from(`HTTP/1.1 101 Switching Protocols\r\n${lines.join('')}\r\n`), rest]),
        );
        socket.write(head);
        splice(browser, socket);
      })
      .on('response', () => {
        asking.destroy();
        refuse();
      })
      .on('error', refuse)
      .end();
  });
  return { url: `${origin}/`, close: () => server.close().closeAllConnections() };
}
