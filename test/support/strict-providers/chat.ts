import { z } from 'zod';
import { bearer, demand, halves, isUnique, parseStrictly, type Answer, type Wire } from './wire.ts';

const name = z.string().regex(/^[a-zA-Z0-9_-]{1,64}$/);
const text = z.object({ type: z.literal('text'), text: z.string().min(1) });
const image = z.object({
  type: z.literal('image_url'),
  image_url: z.object({ url: z.string().startsWith('data:image/') }),
});
const onlyText = z.union([z.string().min(1), z.array(text).min(1)]);
const call = z.object({ id: z.string().min(1).max(64), function: z.object({ name, arguments: z.string() }) });
const detail = z.object({
  type: z.string(),
  text: z.string().optional(),
  signature: z.string().optional(),
  data: z.string().optional(),
});
const message = z.discriminatedUnion('role', [
  z.object({ role: z.literal('system'), content: onlyText }),
  z.object({ role: z.literal('user'), content: z.union([onlyText, z.array(z.union([text, image]))]) }),
  z.object({ role: z.literal('tool'), tool_call_id: z.string(), content: onlyText }),
  z.object({
    role: z.literal('assistant'),
    content: onlyText.nullish(),
    tool_calls: z.array(call).min(1).optional(),
    reasoning_details: z.array(detail).optional(),
  }),
]);
const request = z.object({
  messages: z.array(message).min(1),
  tools: z
    .array(z.object({ function: z.object({ name }) }))
    .min(1, "'tools' must not be an empty array.")
    .optional(),
});

export function checkChat(body: unknown): z.infer<typeof message>[] {
  const { messages } = request.parse(body);
  const unpaired =
    "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'.";
  const open = new Set<string>();
  const ids: string[] = [];
  for (const current of messages) {
    demand(current.role === 'tool' ? open.delete(current.tool_call_id) : open.size === 0, unpaired);
    if (current.role !== 'assistant') continue;
    demand(
      current.content ?? current.tool_calls,
      'Assistant message must have either content or tool_calls.',
    );
    for (const { id, function: called } of current.tool_calls ?? []) {
      // Chat templates iterate over the arguments.
      z.record(z.string(), z.unknown()).parse(parseStrictly(called.arguments));
      open.add(id);
      ids.push(id);
    }
  }
  demand(open.size === 0, unpaired);
  demand(isUnique(ids), 'Duplicate tool call id.');
  demand(messages.at(-1)?.role !== 'assistant', 'Expected last role User or Tool.');
  return messages;
}

export function chatEvents(answer: Answer, reasoningDeltas: object[], moreUsage?: object): object[] {
  const { model, serial, text: said = '', calls, finish, usage } = answer;
  const chunk = (delta: object, finish_reason: string | null = null) => ({
    id: `chatcmpl-${serial}`,
    model,
    choices: [{ index: 0, delta, finish_reason }],
  });
  const complete = calls.length > 0 ? 'tool_calls' : 'stop';
  return [
    chunk({ role: 'assistant' }),
    ...reasoningDeltas.map((delta) => chunk(delta)),
    ...halves(said).map((content) => chunk({ content })),
    ...calls.flatMap(({ id, name: called, input }, index) => [
      chunk({ tool_calls: [{ index, id, type: 'function', function: { name: called, arguments: '' } }] }),
      ...halves(input).map((half) => chunk({ tool_calls: [{ index, function: { arguments: half } }] })),
    ]),
    {
      ...chunk({}, { complete, length: 'length', refused: 'content_filter' }[finish]),
      usage: {
        prompt_tokens: usage.input,
        prompt_tokens_details: { cached_tokens: usage.cached },
        completion_tokens: usage.output,
        ...moreUsage,
      },
    },
  ];
}

const error = (code: number, said: string) => ({ error: { code, message: said } });

export const chat: Wire = {
  route: /^\/v1\/chat\/completions$/,
  keyIn: bearer,
  check: checkChat,
  events: (answer) =>
    chatEvents(
      answer,
      halves(answer.reasoning ?? '').map((reasoning_content) => ({ reasoning_content })),
    ),
  trailer: 'data: [DONE]\n\n',
  error,
  streamError: error(503, 'Overloaded'),
  overflow: (window) =>
    error(
      400,
      `This model's maximum context length is ${window} tokens. However, you requested ${window + 1} tokens.`,
    ),
};
