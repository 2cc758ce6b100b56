import type { LanguageModelV4Message } from '@ai-sdk/provider';
import type { Reply } from '../../../shared/conversation.ts';
import { dig, isRecord } from '../json.ts';
import type { Streamed } from '../stream.ts';
import { EPHEMERAL, withBreakpoints } from './breakpoints.ts';
import { connect as connectChat } from './chat.ts';
import { PLAIN_WORD, type Connect } from './dialect.ts';
import { reasoningDetailsExtractor } from './reasoning-details.ts';

interface WireMessage {
  role: string;
  content: string | object[] | null;
}

export const connect: Connect = (endpoint, modelId) => {
  const needsBreakpoints = /^~?anthropic\//.test(modelId);
  const needsSignatures = /^~?google\/gemini/.test(modelId);
  const chat = connectChat(endpoint, modelId, {
    name: 'openrouter',
    headers: { 'x-title': 'Caisson' },
    metadataExtractor: reasoningDetailsExtractor,
    transformRequestBody: (body) =>
      needsBreakpoints ? { ...body, messages: cached(body.messages as WireMessage[]) } : body,
  });
  return {
    ...chat,
    callId: needsBreakpoints ? PLAIN_WORD : chat.callId,
    prepare: ({ reasoning, ...call }, { cacheKey }) => ({
      ...call,
      prompt: call.prompt.map((message) => withReasoningDetails(message, needsSignatures)),
      providerOptions: {
        openrouter: { session_id: cacheKey, ...(reasoning && { reasoning: { effort: reasoning } }) },
      },
    }),
    amend: (streamed) => ({ ...keptDetails(streamed), ...chargedCost(streamed) }),
  };
};

/** Only a block can carry a marker. All text goes as blocks, so a message stays the same when its marker moves on. */
function cached(messages: WireMessage[]): WireMessage[] {
  const inBlocks = messages.map(({ content, ...message }) => ({
    ...message,
    content: typeof content === 'string' ? [{ type: 'text', text: content }] : content,
  }));
  return withBreakpoints(inBlocks, ({ content, ...message }) => ({
    ...message,
    content: content && content.with(-1, { ...content.at(-1), cache_control: EPHEMERAL }),
  }));
}

function withReasoningDetails(
  message: LanguageModelV4Message,
  needsSignatures: boolean,
): LanguageModelV4Message {
  if (message.role !== 'assistant') return message;
  const call = message.content.find((part) => part.type === 'tool-call');
  const details =
    message.content[0]?.providerOptions?.openrouter?.details ??
    (needsSignatures && call ? [signatureWaiver(call.toolCallId)] : undefined);
  if (!details) return message;
  return {
    role: 'assistant',
    content: message.content.filter(({ type }) => type !== 'reasoning'),
    providerOptions: { openaiCompatible: { reasoning_details: details } },
  };
}

/** Gemini refuses a call without a signature, and takes this one for calls that another model made. */
const signatureWaiver = (id: string) => ({
  type: 'reasoning.encrypted',
  id,
  data: 'skip_thought_signature_validator',
  format: 'google-gemini-v1',
  index: 0,
});

function keptDetails({ parts, metadata }: Streamed): Partial<Reply> {
  const details = metadata.openrouter?.details;
  if (!details) return {};
  const text = parts.map((part) => (part.type === 'reasoning' ? part.text : '')).join('');
  const rest = parts.filter(({ type }) => type !== 'reasoning');
  return { parts: [{ type: 'reasoning', text, metadata: { openrouter: { details } } }, ...rest] };
}

function chargedCost({ rawUsage }: Streamed): Partial<Reply> {
  if (!isRecord(rawUsage) || typeof rawUsage.cost !== 'number') return {};
  // With the user's own provider key, `cost` is only OpenRouter's fee.
  const upstream = rawUsage.is_byok ? dig(rawUsage, 'cost_details', 'upstream_inference_cost') : 0;
  return typeof upstream === 'number' ? { cost: rawUsage.cost + upstream } : {};
}
