import type { StrictRequest, Turn } from './strict-providers/index.ts';

export const call = (name: string, args: object = {}): Turn => ({ calls: [{ name, args }] });
export const bash = (command: string, timeout?: number): Turn => call('bash', { command, timeout });
export const say = (text: string): Turn => ({ text });
export const plan = (...tasks: { title: string; check?: string }[]): Turn =>
  call('propose_plan', { summary: 'The plan.', tasks });

interface ChatLine {
  role: string;
  content: string;
}

/** The messages of a request in the Chat Completions format. */
export const messagesOf = (request: StrictRequest | undefined) =>
  (request?.body.messages ?? []) as ChatLine[];
export const lastMessageOf = (request: StrictRequest | undefined): string =>
  messagesOf(request).at(-1)?.content ?? '';
export const toolNamesOf = (request: StrictRequest | undefined): string[] =>
  ((request?.body.tools ?? []) as { function: { name: string } }[]).map((tool) => tool.function.name);
