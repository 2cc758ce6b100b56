import { z } from 'zod';
import { demand, halves, sign, type Answer, type Wire } from './wire.ts';

export const SIGNATURE_WAIVER = 'skip_thought_signature_validator';

const name = z.string().min(1, 'Name cannot be empty.');
const struct = z.record(z.string(), z.unknown());
const inlineData = z.object({ mimeType: z.string(), data: z.base64() });
const part = z
  .strictObject({
    text: z.string(),
    thought: z.boolean(),
    thoughtSignature: z.string(),
    inlineData,
    functionCall: z.object({ name, args: struct }),
    functionResponse: z.object({
      name,
      response: struct,
      parts: z.array(z.object({ inlineData })).optional(),
    }),
  })
  .partial()
  .refine(
    (it) => it.text !== '' || it.thoughtSignature,
    'Unable to submit request because it has an empty text parameter.',
  );
const content = z.object({
  role: z.enum(['user', 'model']),
  parts: z.array(part).min(1, 'contents.parts must not be empty.'),
});
const request = z.object({
  contents: z.array(content).min(1),
  tools: z.array(z.object({ functionDeclarations: z.array(z.object({ name })).min(1) })).optional(),
});

function check(body: unknown, model: string): void {
  const { contents } = request.parse(body);
  demand(contents.at(-1)?.role === 'user', 'Requests ending with a model turn are not supported.');
  for (const [index, { parts }] of contents.entries()) {
    const before = contents[index - 1];
    const asked = before?.parts.flatMap((it) => it.functionCall?.name ?? []) ?? [];
    const answered = parts.flatMap((it) => it.functionResponse?.name ?? []);
    demand(
      asked.join() === answered.join(),
      'Please ensure that the number of function response parts is equal to the number of function call parts.',
    );
    const firstCall = parts.find((it) => it.functionCall);
    if (firstCall) {
      demand(
        before?.role === 'user',
        'Please ensure that function call turn comes immediately after a user turn.',
      );
      demand(
        firstCall.thoughtSignature,
        'Function call is missing a thought_signature in functionCall parts.',
      );
    }
    for (const { thoughtSignature, functionCall } of parts) {
      const valid = [undefined, SIGNATURE_WAIVER, sign(model, functionCall?.name ?? '')];
      demand(valid.includes(thoughtSignature), 'Corrupted thought signature.');
    }
  }
}

function events({ model, reasoning = '', text = '', calls, finish, usage }: Answer): object[] {
  const chunk = (parts: object[], finishReason?: string) => ({
    candidates: [{ content: { role: 'model', parts }, finishReason }],
  });
  // The signature is on the first call or, with no calls, on an empty last part.
  const callParts = calls.map((call, index) => ({
    functionCall: { name: call.name, args: JSON.parse(call.input) as unknown },
    thoughtSignature: index === 0 ? sign(model, call.name) : undefined,
  }));
  const last = { text: '', thoughtSignature: calls.length === 0 ? sign(model, '') : undefined };
  return [
    ...halves(reasoning).map((half) => chunk([{ text: half, thought: true }])),
    ...halves(text).map((half) => chunk([{ text: half }])),
    ...callParts.map((each) => chunk([each])),
    {
      ...chunk([last], { complete: 'STOP', length: 'MAX_TOKENS', refused: 'SAFETY' }[finish]),
      usageMetadata: {
        promptTokenCount: usage.input,
        cachedContentTokenCount: usage.cached,
        candidatesTokenCount: usage.output,
      },
    },
  ];
}

const error = (code: number, message: string) => ({
  error: { code, message, status: code < 500 ? 'INVALID_ARGUMENT' : 'UNAVAILABLE' },
});

export const gemini: Wire = {
  route: /^\/v1beta\/models\/(?<model>.+):streamGenerateContent$/,
  keyIn: (headers) => headers['x-goog-api-key'],
  check,
  events,
  error,
  streamError: error(503, 'Overloaded'),
  overflow: (window) =>
    error(
      400,
      `The input token count (${window + 1}) exceeds the maximum number of tokens allowed (${window}).`,
    ),
};
