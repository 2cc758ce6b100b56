import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

/** A scripted reply with its ids filled in. */
export interface Answer {
  model: string;
  serial: number;
  reasoning: string | undefined;
  text: string | undefined;
  calls: { id: string; name: string; input: string }[];
  finish: 'complete' | 'length' | 'refused';
  /** `input` includes `cached`. */
  usage: { input: number; cached: number; output: number };
}

/** One API, as its server sees it. */
export interface Wire {
  route: RegExp;
  keyIn(headers: IncomingHttpHeaders): unknown;
  /** Throws, with the API's own words, for a request that the API refuses. */
  check(body: unknown, model: string): void;
  /** The last event is the one that finishes the reply. */
  events(answer: Answer): object[];
  /** What follows the last event. */
  trailer?: string;
  error(status: number, message: string): object;
  /** An overload in the middle of a stream. */
  streamError: object;
  overflow(window: number): object;
}

export function demand(condition: unknown, refusal: string): asserts condition {
  if (!condition) throw new Error(refusal);
}

export const bearer = ({ authorization }: IncomingHttpHeaders): unknown =>
  authorization?.replace('Bearer ', '');

/** Keeps no state, so a conversation can go on against a new server. */
export const sign = (model: string, text: string): string =>
  createHash('sha256').update(`${model}\n${text}`).digest('base64');

/** A call's id tells whether reasoning came before it, so a server notices when that is dropped. */
export const AFTER_REASONING = 'reasoned';

export const halves = (text: string): string[] => {
  const characters = Array.from(text);
  const middle = characters.length >> 1;
  return [characters.slice(0, middle).join(''), characters.slice(middle).join('')].filter(Boolean);
};

export const isUnique = (ids: unknown[]): boolean => new Set(ids).size === ids.length;

export const sameItems = (left: unknown[], right: unknown[]): boolean =>
  left.length === right.length && left.every((item) => right.includes(item));

export const MAX_BREAKPOINTS = 4;

export function checkBreakpoints(body: unknown): void {
  const found = JSON.stringify(body).split('"cache_control":').length - 1;
  demand(
    found <= MAX_BREAKPOINTS,
    `A maximum of ${MAX_BREAKPOINTS} blocks with cache_control may be provided. Found ${found}.`,
  );
}

export function parseStrictly(json: string): unknown {
  return JSON.parse(json, (key, value: unknown) => {
    const wellFormed = key.isWellFormed() && (typeof value !== 'string' || value.isWellFormed());
    demand(wellFormed, 'The request body is not valid JSON: no low surrogate in string');
    return value;
  });
}
