import type { MetadataExtractor } from '@ai-sdk/openai-compatible';
import type { JSONObject } from '@ai-sdk/provider';
import { dig, isRecord, listOf } from '../json.ts';

/** The field that arrives in pieces, for the kinds of detail that do. */
const STREAMED_FIELD = new Map<unknown, string>([
  ['reasoning.text', 'text'],
  ['reasoning.summary', 'summary'],
]);

/** Reassembles OpenRouter's `reasoning_details`, which hold the signatures of the model behind it. */
export const reasoningDetailsExtractor: MetadataExtractor = {
  extractMetadata: () => Promise.resolve(undefined),
  createStreamExtractor() {
    const details: JSONObject[] = [];
    return {
      processChunk(chunk) {
        const pieces = dig(listOf(dig(chunk, 'choices'))[0], 'delta', 'reasoning_details');
        for (const piece of listOf(pieces)) if (isJsonObject(piece)) add(details, piece);
      },
      buildMetadata: () => (details.length > 0 ? { openrouter: { details } } : undefined),
    };
  },
};

const isJsonObject = (parsed: unknown): parsed is JSONObject => isRecord(parsed);

function add(details: JSONObject[], piece: JSONObject): void {
  const last = details.at(-1);
  const field = STREAMED_FIELD.get(piece.type);
  if (!last || !field || last.type !== piece.type || last.index !== piece.index || last.signature) {
    details.push({ ...piece });
    return;
  }
  const text = [last[field], piece[field]].filter((value) => typeof value === 'string').join('');
  for (const [name, value] of Object.entries(piece)) if (value) last[name] = value;
  last[field] = text;
}
