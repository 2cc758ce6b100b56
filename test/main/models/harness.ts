import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { ModelRequest, ReplyHooks, Retry } from '../../../src/main/models/model.ts';
import { Models, type ModelsOptions } from '../../../src/main/models/models.ts';
import {
  callsOf,
  type ChatMessage,
  type Reply,
  type ReplyPart,
  type ToolSpec,
} from '../../../src/shared/conversation.ts';
import { startStrictProviders, STRICT_MODELS, type Turn } from '../../support/strict-providers/index.ts';

export const EVERY_FORMAT = Object.values(STRICT_MODELS);
export const PICTURE = Buffer.from('the bytes of a picture');

const BASH: ToolSpec = {
  name: 'bash',
  description: 'Runs a command.',
  inputSchema: {
    type: 'object',
    properties: { command: { type: 'string' }, timeout: { type: 'number' } },
    required: ['command'],
    additionalProperties: false,
  },
};

export const LS = { name: 'bash', args: { command: 'ls' } };

export const user = (text: string): ChatMessage => ({ role: 'user', text });
export const assistant = (model: string, ...parts: ReplyPart[]): ChatMessage => ({
  role: 'assistant',
  model,
  parts,
});
export const call = (id: string, input = '{}', name = 'bash'): ReplyPart => ({
  type: 'call',
  id,
  name,
  input,
});
export const result = (callId: string, text = 'ok') =>
  ({ role: 'tool', callId, name: 'bash', text, failed: false }) satisfies ChatMessage;
export const pictured = (callId: string): ChatMessage => ({
  ...result(callId),
  image: { mediaType: 'image/png', blob: callId },
});

/** A reply and a result for each of its calls, as they come back from storage. */
export const answered = (reply: Reply): ChatMessage[] =>
  JSON.parse(
    JSON.stringify([
      assistant(reply.model, ...reply.parts),
      ...callsOf(reply.parts).map(({ id }) => result(id)),
    ]),
  );

export function temporaryHome(): string {
  const home = mkdtempSync(join(tmpdir(), 'caisson-models-'));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  return home;
}

export const NO_KEYS = {
  ANTHROPIC_API_KEY: '',
  OPENAI_API_KEY: '',
  GEMINI_API_KEY: '',
  OPENROUTER_API_KEY: '',
  OPENAI_COMPATIBLE_API_KEY: '',
};

/** Models whose every address is a strict server's, and whose back-off takes no time. */
export async function setUp(script: Turn[] = [], options: Partial<ModelsOptions> = {}) {
  const server = await startStrictProviders(script);
  onTestFinished(() => server.close());
  const home = options.home ?? temporaryHome();
  const waits: number[] = [];
  const timing = { stallMs: 60_000, sleep: async (ms: number) => void waits.push(ms) };
  const models = new Models({ timing, ...options, home, env: { ...server.env, ...options.env } });

  async function open(name: string | null) {
    const model = await models.open(name);
    const retries: Retry[] = [];
    const deltas = { text: '', reasoning: '' };
    const ask = (messages = [user('Hello')], request?: Partial<ModelRequest>, hooks?: Partial<ReplyHooks>) =>
      model.reply(
        {
          system: 'Be brief.',
          tools: [BASH],
          messages,
          thinking: null,
          cacheKey: 'agent-1',
          readImage: () => PICTURE,
          ...request,
        },
        {
          signal: new AbortController().signal,
          onDelta: (kind, text) => void (deltas[kind] += text),
          onRetry: (retry) => void retries.push(retry),
          ...hooks,
        },
      );
    return { model, ask, retries, deltas };
  }
  return { server, home, models, waits, open };
}

export async function talkTo(name: string, script: Turn[] = [], options: Partial<ModelsOptions> = {}) {
  const all = await setUp(script, options);
  return { ...all, ...(await all.open(name)) };
}

/** The address of a server that this test started and has closed. */
export async function closedAddress(): Promise<string> {
  const server = await startStrictProviders();
  await server.close();
  return server.url;
}

/** A turn of exactly these events. */
export const streamOf = (...events: object[]): Turn => ({
  status: 200,
  headers: { 'content-type': 'text/event-stream' },
  body: events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''),
});
