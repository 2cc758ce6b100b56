import { z } from 'zod';
import { AFTER_REASONING, checkBreakpoints, demand, halves, isUnique, sameItems, sign } from './wire.ts';
import type { Answer, Wire } from './wire.ts';

const id = z.string().regex(/^[a-zA-Z0-9_-]+$/, "String should match pattern '^[a-zA-Z0-9_-]+$'");
const name = z.string().regex(/^[a-zA-Z0-9_-]{1,128}$/);
const text = z.object({
  type: z.literal('text'),
  text: z.string().regex(/\S/, 'text content blocks must contain non-whitespace text'),
});
const image = z.object({
  type: z.literal('image'),
  source: z.object({
    media_type: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
    data: z.base64(),
  }),
});
const block = z.discriminatedUnion('type', [
  text,
  image,
  z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
  z.strictObject({ type: z.literal('redacted_thinking'), data: z.string() }),
  z.object({ type: z.literal('tool_use'), id, name, input: z.record(z.string(), z.unknown()) }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: id,
    content: z.union([z.string().min(1), z.array(z.union([text, image]))]),
  }),
]);
const message = z.object({
  role: z.enum(['user', 'assistant']),
  content: z.array(block).min(1, 'all messages must have non-empty content'),
});
const request = z.object({
  max_tokens: z.int().min(1).max(128_000),
  system: z.array(text).optional(),
  tools: z.array(z.object({ name, input_schema: z.object({ type: z.literal('object') }) })).optional(),
  messages: z.array(message).min(1),
});

type Message = z.infer<typeof message>;

const callIds = (from?: Message) =>
  from?.content.flatMap((it) => (it.type === 'tool_use' ? it.id : [])) ?? [];

function check(body: unknown, model: string): void {
  const { messages, tools } = request.parse(body);
  checkBreakpoints(body);
  demand(messages[0]?.role === 'user', 'first message must use the "user" role');
  demand(messages.at(-1)?.role === 'user', 'This model does not support assistant message prefill.');
  demand(isUnique(messages.flatMap((each) => callIds(each))), '`tool_use` ids must be unique');
  for (const [index, current] of messages.entries()) {
    const results = current.content.flatMap((it) => (it.type === 'tool_result' ? it.tool_use_id : []));
    demand(
      sameItems(callIds(messages[index - 1]), results),
      'Each `tool_use` block must have a corresponding `tool_result` block in the next message.',
    );
    demand(
      current.content.slice(0, results.length).every(({ type }) => type === 'tool_result'),
      '`tool_result` blocks must come first in their message.',
    );
    demand(results.length === 0 || tools?.length, 'Requests with `tool_use` blocks must define `tools`.');
    checkThinking(current, model);
  }
}

function checkThinking(current: Message, model: string): void {
  for (const it of current.content) {
    demand(
      it.type !== 'thinking' || it.signature === sign(model, it.thinking),
      'Invalid `signature` in `thinking` block',
    );
  }
  demand(
    current.content.at(-1)?.type !== 'thinking',
    'The final block in an assistant message cannot be `thinking`.',
  );
  demand(
    current.content[0]?.type === 'thinking' ||
      !callIds(current).some((each) => each.includes(AFTER_REASONING)),
    'Expected `thinking` or `redacted_thinking`, but found `tool_use`.',
  );
}

function events({ model, serial, reasoning, text: said, calls, finish, usage }: Answer): object[] {
  const blocks: [start: object, deltas: object[]][] = [];
  if (reasoning !== undefined) {
    const deltas = halves(reasoning).map((thinking) => ({ type: 'thinking_delta', thinking }));
    const signature = { type: 'signature_delta', signature: sign(model, reasoning) };
    blocks.push([{ type: 'thinking', thinking: '' }, [...deltas, signature]]);
  }
  if (said !== undefined) {
    blocks.push([
      { type: 'text', text: '' },
      halves(said).map((half) => ({ type: 'text_delta', text: half })),
    ]);
  }
  for (const call of calls) {
    const deltas = halves(call.input).map((partial_json) => ({ type: 'input_json_delta', partial_json }));
    blocks.push([{ type: 'tool_use', id: call.id, name: call.name, input: {} }, deltas]);
  }
  const complete = calls.length > 0 ? 'tool_use' : 'end_turn';
  const stop_reason = { complete, length: 'max_tokens', refused: 'refusal' }[finish];
  const counted = { input_tokens: usage.input - usage.cached, cache_read_input_tokens: usage.cached };
  return [
    { type: 'message_start', message: { id: `msg_${serial}`, role: 'assistant', model, usage: counted } },
    ...blocks.flatMap(([content_block, deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: usage.output } },
  ];
}

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};
const error = (status: number, said: string) => ({
  type: 'error',
  error: { type: ERROR_TYPES[status] ?? 'api_error', message: said },
});

export const anthropic: Wire = {
  route: /^\/v1\/messages$/,
  keyIn: (headers) => headers['x-api-key'],
  check,
  events,
  trailer: 'event: message_stop\ndata: {"type":"message_stop"}\n\n',
  error,
  streamError: error(529, 'Overloaded'),
  overflow: (window) => error(400, `prompt is too long: ${window + 1} tokens > ${window} maximum`),
};
