import { z } from 'zod';
import { AFTER_REASONING, bearer, demand, halves, isUnique, sameItems, sign } from './wire.ts';
import type { Answer, Wire } from './wire.ts';

const callId = z.string().min(1).max(64);
const name = z.string().regex(/^[a-zA-Z0-9_-]{1,64}$/);
const content = z.union([
  z.string(),
  z.array(
    z.union([
      z.object({ type: z.enum(['input_text', 'output_text']), text: z.string() }),
      z.object({ type: z.literal('input_image'), image_url: z.string().startsWith('data:image/') }),
    ]),
  ),
]);
const item = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message').optional(), role: z.string(), content }),
  z.object({ type: z.literal('function_call'), call_id: callId, name, arguments: z.string() }),
  z.object({ type: z.literal('function_call_output'), call_id: callId, output: content }),
  z.object({
    type: z.literal('reasoning'),
    encrypted_content: z.string('Items are not persisted when `store` is set to false.'),
    summary: z.array(z.object({ text: z.string() })),
  }),
]);
const tool = z.object({
  name,
  // The API takes a tool as strict unless told otherwise.
  strict: z.boolean().default(true),
  parameters: z.object({
    properties: z.looseObject({}).default({}),
    required: z.array(z.string()).default([]),
  }),
});
const request = z.object({
  // This server stores nothing, so it holds every client to what `store: false` needs.
  store: z.literal(false),
  include: z.array(z.string()).refine((list) => list.includes('reasoning.encrypted_content')),
  prompt_cache_key: z.string().max(64).optional(),
  tools: z.array(tool).default([]),
  input: z.array(item).min(1),
});

function check(body: unknown, model: string): void {
  const { input, tools } = request.parse(body);
  for (const { strict, parameters } of tools) {
    demand(
      !strict || sameItems(Object.keys(parameters.properties), parameters.required),
      "'required' is required to be an array including every key in properties.",
    );
  }
  const calls = input.flatMap((it) => (it.type === 'function_call' ? it.call_id : []));
  const outputs = input.flatMap((it) => (it.type === 'function_call_output' ? it.call_id : []));
  demand(isUnique(calls), 'Duplicate item found.');
  demand(sameItems(calls, outputs), 'No tool output found for function call, or no call for an output.');

  const isFromModel = (it?: z.infer<typeof item>) =>
    it !== undefined && ('role' in it ? it.role === 'assistant' : it.type !== 'function_call_output');
  let reasoned = false;
  for (const [index, it] of input.entries()) {
    reasoned = it.type === 'reasoning' || (reasoned && isFromModel(it));
    if (it.type === 'reasoning') {
      const summary = it.summary.map(({ text }) => text).join('');
      demand(it.encrypted_content === sign(model, summary), 'The encrypted content could not be verified.');
      demand(
        isFromModel(input[index + 1]),
        "Item of type 'reasoning' was provided without its required following item.",
      );
    } else if (it.type === 'function_call' && it.call_id.includes(AFTER_REASONING)) {
      demand(reasoned, "Item of type 'function_call' was provided without its required 'reasoning' item.");
    }
  }
}

function events({ model, serial, reasoning, text, calls, finish, usage }: Answer): object[] {
  const items: { id: string; added: object; steps: object[]; done: object }[] = [];
  const add = (type: string, id: string, start: object, steps: object[], done: object) =>
    items.push({ id, added: { type, id, ...start }, steps, done });
  const deltas = (type: string, whole: string) => halves(whole).map((delta) => ({ type, delta }));

  if (reasoning !== undefined) {
    const steps = [
      { type: 'response.reasoning_summary_part.added' },
      ...deltas('response.reasoning_summary_text.delta', reasoning),
      { type: 'response.reasoning_summary_part.done' },
    ].map((step) => ({ ...step, summary_index: 0 }));
    // Only the finished item has the content that can be sent back.
    add('reasoning', `rs_${serial}`, { encrypted_content: 'partial' }, steps, {
      encrypted_content: sign(model, reasoning),
    });
  }
  if (text !== undefined) add('message', `msg_${serial}`, {}, deltas('response.output_text.delta', text), {});
  for (const [index, call] of calls.entries()) {
    const steps = deltas('response.function_call_arguments.delta', call.input);
    const start = { call_id: call.id, name: call.name, arguments: '' };
    add('function_call', `fc_${serial}_${index}`, start, steps, {
      arguments: call.input,
      status: 'completed',
    });
  }
  const reason = { complete: null, length: 'max_output_tokens', refused: 'content_filter' }[finish];
  const counted = {
    input_tokens: usage.input,
    input_tokens_details: { cached_tokens: usage.cached },
    output_tokens: usage.output,
  };
  return [
    { type: 'response.created', response: { id: `resp_${serial}`, created_at: 1, model } },
    ...items.flatMap(({ id, added, steps, done }, output_index) => [
      { type: 'response.output_item.added', output_index, item: added },
      ...steps.map((step) => ({ ...step, output_index, item_id: id })),
      { type: 'response.output_item.done', output_index, item: { ...added, ...done } },
    ]),
    {
      type: reason ? 'response.incomplete' : 'response.completed',
      response: { incomplete_details: reason && { reason }, usage: counted },
    },
  ];
}

export const responses: Wire = {
  route: /^\/v1\/responses$/,
  keyIn: bearer,
  check,
  events,
  error: (status, message) => ({
    error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error' },
  }),
  streamError: {
    type: 'error',
    sequence_number: 0,
    error: { type: 'service_unavailable_error', code: 'server_is_overloaded', message: 'Overloaded' },
  },
  overflow: () => ({
    error: {
      message: 'Your input exceeds the context window of this model. Please adjust your input and try again.',
      type: 'invalid_request_error',
      code: 'context_length_exceeded',
    },
  }),
};
