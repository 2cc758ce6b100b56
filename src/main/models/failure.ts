import { codeOf } from '../../shared/errors.ts';
import { dig, listOf, parseJson } from './json.ts';

interface Evidence {
  /** The HTTP status, or the one that an error inside a stream stands for. */
  status?: number | undefined;
  /** Such as `ECONNREFUSED`. */
  systemCode?: string | undefined;
  /** All that the server sent, with its codes and nested errors. */
  body?: string;
  retryAfterMs?: number | undefined;
}

/** One failed attempt, in the same shape whichever provider or layer it came from. */
export class ProviderFailure extends Error {
  readonly evidence: Evidence;

  constructor(message: string, evidence: Evidence = {}) {
    super(message);
    this.evidence = evidence;
  }
}

/** Reads what the SDK throws or streams: its own errors, a server's raw error, or a chunk that it could not parse. */
export function failureOf(error: unknown): ProviderFailure {
  if (error instanceof ProviderFailure) return error;
  const sent = dig(error, 'responseBody');
  const unparsed = dig(error, 'value') ?? dig(error, 'data') ?? (error instanceof Error ? undefined : error);
  const body = typeof sent === 'string' ? sent : (JSON.stringify(unparsed) ?? '');
  const causes = chainOf(error);
  const status = [dig(error, 'statusCode'), dig(error, 'code')]
    .filter((code) => typeof code === 'number')
    .find((code) => code >= 300 && code < 600);
  const message = messageIn(parseJson(body)) ?? (sent ? body : messageIn(causes.at(-1)));
  return new ProviderFailure(message || 'no reason was given', {
    status,
    systemCode: causes.map(codeOf).findLast(Boolean),
    body,
    retryAfterMs: retryAfter(dig(error, 'responseHeaders'), body),
  });
}

const chainOf = (error: unknown): unknown[] =>
  error instanceof Error && error.cause ? [error, ...chainOf(error.cause)] : [error];

function messageIn(error: unknown): string | undefined {
  const body = listOf(error)[0] ?? error;
  // OpenRouter's own message is only "Provider returned error".
  const upstream = dig(body, 'error', 'metadata', 'raw') ?? dig(body, 'metadata', 'raw');
  if (typeof upstream === 'string') return messageIn(parseJson(upstream)) ?? upstream;
  const places = [
    ['error', 'message'],
    ['response', 'error', 'message'],
    ['message'],
    ['error'],
    ['detail'],
    [],
  ];
  return places.map((path) => dig(body, ...path)).find((found) => typeof found === 'string');
}

function retryAfter(headers: unknown, body: string): number | undefined {
  const header = String(dig(headers, 'retry-after'));
  // Google says it in the body.
  const inBody = /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  const wait = [
    Number(dig(headers, 'retry-after-ms')),
    Number(header) * 1000,
    Date.parse(header) - Date.now(),
    Number(inBody) * 1000,
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.ceil(wait));
}
