import { request } from 'node:http';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

const PING_LIMIT_MS = 3_000;

interface Call {
  method?: 'GET' | 'POST';
  body?: Readable;
  limitMs?: number;
}

/** Speaks to an engine directly, since Debian 13 packs the `docker` client apart from it. */
export function callEngine(
  socketPath: string,
  path: string,
  { method = 'GET', body, limitMs }: Call = {},
): Promise<{ ok: boolean; text: string }> {
  return new Promise((resolve, reject) => {
    const signal = limitMs === undefined ? undefined : AbortSignal.timeout(limitMs);
    const call = request({ socketPath, path, method, signal, agent: false }, (response) => {
      text(response).then((answer) => resolve({ ok: response.statusCode === 200, text: answer }), reject);
    });
    call.on('error', reject);
    if (body) body.on('error', reject).pipe(call);
    else call.end();
  });
}

export const engineAnswers = (socketPath: string): Promise<boolean> =>
  callEngine(socketPath, '/_ping', { limitMs: PING_LIMIT_MS }).then(
    ({ ok }) => ok,
    () => false,
  );
