import { randomBytes } from 'node:crypto';
import { callsOf, type ChatMessage, type ReplyPart } from '../../shared/conversation.ts';
import { isRecord, parseJson } from './json.ts';

// The ids made here are nine letters and digits: the one form that every API takes, Mistral's included.

/** Hands out the ids for one request. Each depends only on the calls before it, so the prompt only grows. */
export class WireIds {
  readonly #used = new Set<string>();

  /** Null asks for a new one. */
  take(wanted: string | null): string {
    let id = wanted;
    for (let n = this.#used.size; id === null || this.#used.has(id); n++) {
      id = `call${n.toString(36).padStart(5, '0')}`;
    }
    this.#used.add(id);
    return id;
  }
}

/** Gives a new id to each call whose own is missing, or is already used in the conversation. */
export function withUniqueIds(parts: ReplyPart[], history: ChatMessage[]): ReplyPart[] {
  const earlier = history.flatMap((message) => (message.role === 'assistant' ? callsOf(message.parts) : []));
  const used = new Set(earlier.map(({ id }) => id));
  return parts.map((part) => {
    if (part.type !== 'call') return part;
    let { id } = part;
    while (!id || used.has(id)) id = `c${randomBytes(4).toString('hex')}`;
    used.add(id);
    return { ...part, id };
  });
}

/** A model can call a name that no tool could have. */
export const wireName = (name: string): string => name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed';

/** Every API wants an object, so anything else is wrapped: the model should see what it wrote. */
export function wireArguments(input: string): unknown {
  if (!input.trim()) return {};
  const parsed = parseJson(input);
  if (!isRecord(parsed)) return { malformed_arguments: input.toWellFormed() };
  return input.isWellFormed() && !/\\ud[89a-f]/i.test(input) ? parsed : wellFormed(parsed);
}

function wellFormed(value: unknown): unknown {
  if (typeof value === 'string') return value.toWellFormed();
  if (Array.isArray(value)) return value.map(wellFormed);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key.toWellFormed(), wellFormed(inner)]),
  );
}
