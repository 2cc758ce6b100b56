import { chat, chatEvents, checkChat } from './chat.ts';
import { SIGNATURE_WAIVER } from './gemini.ts';
import { AFTER_REASONING, checkBreakpoints, demand, halves, sign, type Answer, type Wire } from './wire.ts';

/** What the server says that each reply cost, in dollars. */
export const OPENROUTER_CHARGE = 0.0125;

function check(body: unknown, model: string): void {
  checkBreakpoints(body);
  for (const message of checkChat(body)) {
    if (message.role !== 'assistant') continue;
    const { tool_calls: calls = [], reasoning_details: details = [] } = message;
    for (const { text = '', signature, data } of details) {
      demand(
        data === SIGNATURE_WAIVER || signature === sign(model, text),
        'Invalid `signature` in `thinking` block',
      );
    }
    for (const { id } of calls) {
      const needsDetails = id.includes(AFTER_REASONING) || model.startsWith('google/');
      demand(details.length > 0 || !needsDetails, 'Reasoning details must be preserved in each request.');
      demand(
        !model.startsWith('anthropic/') || /^[\w-]+$/.test(id),
        'tool_use.id: String should match pattern',
      );
    }
  }
}

function events(answer: Answer): object[] {
  const { model, reasoning } = answer;
  const details = (fields: object) => ({
    reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }],
  });
  const deltas =
    reasoning === undefined
      ? []
      : [
          ...halves(reasoning).map((text) => ({ reasoning: text, ...details({ text }) })),
          details({ signature: sign(model, reasoning) }),
        ];
  return chatEvents(answer, deltas, { cost: OPENROUTER_CHARGE });
}

export const openrouter: Wire = { ...chat, check, events };
