import { describe, expect, test } from 'vitest';
import { callsOf, textOf, THINKING_LEVELS, type ChatMessage } from '../../../src/shared/conversation.ts';
import { STRICT_MODELS, type StrictRequest } from '../../support/strict-providers/index.ts';
import { OPENROUTER_CHARGE } from '../../support/strict-providers/openrouter.ts';
import {
  answered,
  assistant,
  call,
  EVERY_FORMAT,
  LS,
  PICTURE,
  pictured,
  result,
  setUp,
  streamOf,
  talkTo,
  user,
} from './harness.ts';

const { anthropic, openai, google, openrouter, compatible } = STRICT_MODELS;

/** The conversation's bytes without its closing bracket, and those of everything else. */
function split({ raw }: StrictRequest) {
  const { messages, input, contents, ...rest } = JSON.parse(
    raw.replaceAll(',"cache_control":{"type":"ephemeral"}', ''),
  );
  return {
    conversation: JSON.stringify(messages ?? input ?? contents).slice(0, -1),
    rest: JSON.stringify(rest),
  };
}

const oddHistories = (model: string): Record<string, ChatMessage[]> => {
  const turn = (input: string, name?: string) => [
    user('Go'),
    assistant(model, call('a', input, name)),
    result('a'),
  ];
  return {
    'consecutive user messages': [user('One'), user('Two')],
    'a blank user message': [user(' ')],
    'a user message after results': [...turn('{}'), user('Stop')],
    'a user message between results': [
      user('Go'),
      assistant(model, call('a'), call('b')),
      result('b'),
      user('Hm'),
      result('a'),
    ],
    'a reply with no parts': [user('Go'), assistant(model), user('Well?')],
    'a reply with blank text': [user('Go'), assistant(model, { type: 'text', text: '' }), user('Well?')],
    'blank text before a call': [
      user('Go'),
      assistant(model, { type: 'text', text: '\n' }, call('a')),
      result('a'),
    ],
    'a reply of unsigned reasoning': [
      user('Go'),
      assistant(model, { type: 'reasoning', text: 'Hm' }),
      user('Well?'),
    ],
    'a reply first and last': [
      assistant(model, call('a')),
      result('a'),
      assistant(model, { type: 'text', text: 'Hi' }),
    ],
    'arguments that are not JSON': turn('{"command": "l'),
    'arguments that are a list': turn('[1]'),
    'arguments that are null': turn('null'),
    'no arguments': turn(''),
    'an empty result': [user('Go'), assistant(model, call('a')), result('a', '')],
    'an empty failure': [user('Go'), assistant(model, call('a')), { ...result('a', ''), failed: true }],
    'lone surrogates': [
      user('\ud83d'),
      assistant(
        model,
        { type: 'text', text: '\udc00' },
        call('a', '{"\\ud83d":["\\udc00"]}'),
        call('b', '\ud83d'),
      ),
      result('a', 'cut \ud83d'),
      result('b'),
    ],
    'an unknown tool': turn('{}', 'missing'),
    'an impossible tool name': turn('{}', 'functions.run it<|x|>'),
    'no tool name': turn('{}', ''),
    'the same id in two replies': [...turn('{}'), ...turn('{}')],
    'an id that looks like ours': [
      user('Go'),
      assistant(model, call('call00001'), call('')),
      result('call00001'),
      result(''),
    ],
    'an odd id': [user('Go'), assistant(model, call('a b|'.repeat(30))), result('a b|'.repeat(30))],
    'a call with no result': [user('Go'), assistant(model, call('a')), user('Never mind')],
    'a result with no call': [user('Go'), result('a')],
  };
};

describe.each(EVERY_FORMAT)('%s', (name) => {
  test('streams reasoning, text and calls, and counts tokens', async () => {
    const usage = { input: 1000, cached: 600, output: 50 };
    const { ask, deltas } = await talkTo(name, [
      { reasoning: 'Look first.', text: 'Listing 🙂', calls: [LS, LS], usage },
    ]);
    const reply = await ask();
    const listing = { type: 'call', name: 'bash', input: '{"command":"ls"}' };
    expect(deltas).toEqual({ reasoning: 'Look first.', text: 'Listing 🙂' });
    expect(reply).toMatchObject({
      model: name,
      finish: 'complete',
      parts: [
        { type: 'reasoning', text: 'Look first.' },
        { type: 'text', text: 'Listing 🙂' },
        listing,
        listing,
      ],
      usage: { input: 1000, cacheRead: 600, cacheWrite: 0, output: 50 },
    });
  });

  test('keeps signatures across a restart, and each request extends the last', async () => {
    const script = [
      { reasoning: 'One', calls: [LS, LS] },
      { reasoning: 'Two', text: 'Found it.' },
      { reasoning: '', calls: [LS] },
    ];
    const { open, server } = await setUp(script);
    const history = [user('Go')];
    for (let turn = 0; turn < 4; turn++) {
      const reply = await (await open(name)).ask(history, { thinking: 'high' });
      history.push(...answered(reply), ...(turn === 1 ? [user('More')] : []));
    }
    expect(server.rejections).toEqual([]);
    expect(server.requests).toHaveLength(4);
    server.requests.map(split).reduce((last, next) => {
      expect(next.conversation.slice(0, last.conversation.length)).toBe(last.conversation);
      expect(next.rest).toBe(last.rest);
      return next;
    });
  });

  test.each(
    [...EVERY_FORMAT, 'anthropic/claude-opus-5-5', 'openrouter/google/gemini-3.8-flash'].filter(
      (other) => other !== name,
    ),
  )('hands over to %s in the middle of a turn, and takes over again', async (other) => {
    const calls = [{ ...LS, ...(name === compatible && { id: 'functions.bash:0' }) }];
    const { open, server } = await setUp([
      { reasoning: 'Private thought', calls },
      { reasoning: 'Other thought', calls: [LS] },
    ]);
    const history = [user('Go')];
    for (const speaker of [name, other, name])
      history.push(...answered(await (await open(speaker)).ask(history)));
    expect(server.rejections).toEqual([]);
    expect(server.requests[1]?.raw).not.toContain('Private thought');
    expect(server.requests[2]?.raw).toContain('Private thought');
    expect(server.requests[2]?.raw).not.toContain('Other thought');
  });

  test.each(Object.entries(oddHistories(name)))('accepts %s, with and without tools', async (_, history) => {
    const { ask, server } = await talkTo(name);
    await ask(history);
    await ask(history, { tools: [], system: '' });
    expect(server.rejections).toEqual([]);
  });

  test('still tells of calls and results when it offers no tools', async () => {
    const { ask, server } = await talkTo(name);
    await ask([user('Go'), assistant(name, call('a', '{"command":"pwd"}')), result('a', '/workspace')], {
      tools: [],
    });
    expect(server.requests[0]?.raw).toMatch(/Called bash.*pwd.*\/workspace/);
  });

  test("shows a tool's image as an image", async () => {
    const { ask, server } = await talkTo(name);
    await ask([user('Go'), assistant(name, call('a'), call('b')), pictured('a'), result('b')]);
    expect(server.rejections).toEqual([]);
    expect(server.requests[0]?.raw).toMatch(
      new RegExp(`[^\\\\]"(data:image/png;base64,)?${PICTURE.toString('base64')}"`),
    );
  });

  test.each(['length', 'refused'] as const)('reports the finish "%s"', async (finish) => {
    const { ask } = await talkTo(name, [{ text: 'So', finish }]);
    const reply = await ask();
    expect([reply.finish, textOf(reply.parts)]).toEqual([finish, 'So']);
  });

  test('gives calls ids of their own when the server repeats or omits them', async () => {
    const calls = [
      { ...LS, id: 'a' },
      { ...LS, id: 'b' },
      { ...LS, id: 'b' },
      { ...LS, id: '' },
    ];
    const { ask } = await talkTo(name, [{ calls }]);
    const reply = await ask([user('Go'), assistant(name, call('a')), result('a')]);
    expect(new Set(['a', '', ...callsOf(reply.parts).map(({ id }) => id)]).size).toBe(6);
  });

  test('sends a thinking level when one is set', async () => {
    const { ask, server } = await talkTo(name);
    for (const thinking of [null, ...THINKING_LEVELS]) await ask(undefined, { thinking });
    const mentionsHigh = server.requests.map(({ raw }) => /(effort|Level)":"high"/.test(raw));
    expect([mentionsHigh[0], mentionsHigh.at(-2)]).toEqual([false, true]);
    expect(server.rejections).toEqual([]);
  });
});

test.each([anthropic, openai, openrouter, compatible])(
  '%s returns malformed arguments as written',
  async (name) => {
    const { ask } = await talkTo(name, [{ calls: [{ name: 'bash', rawArgs: '{oops' }] }]);
    expect(callsOf((await ask()).parts)).toMatchObject([{ input: '{oops' }]);
  },
);

test("Anthropic's redacted thinking goes back as it came, and cache writes are counted", async () => {
  const redacted = { type: 'redacted_thinking', data: 'opaque' };
  const usage = { input_tokens: 5, cache_creation_input_tokens: 900, cache_read_input_tokens: 95 };
  const turn = streamOf(
    { type: 'message_start', message: { usage } },
    { type: 'content_block_start', index: 0, content_block: redacted },
    { type: 'content_block_stop', index: 0 },
    { type: 'content_block_start', index: 1, content_block: { type: 'tool_use', id: 'a', name: 'bash' } },
    { type: 'content_block_stop', index: 1 },
    { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 7 } },
    { type: 'message_stop' },
  );
  const { ask, server } = await talkTo(anthropic, [turn]);
  const reply = await ask();
  await ask([user('Hello'), ...answered(reply)]);
  expect(reply.usage).toEqual({ input: 1000, cacheRead: 95, cacheWrite: 900, output: 7 });
  expect(server.requests[1]?.raw).toContain(JSON.stringify(redacted));
});

test('a prompt that Google blocks is refused, not retried', async () => {
  const { ask } = await talkTo(google, [streamOf({ promptFeedback: { blockReason: 'PROHIBITED_CONTENT' } })]);
  expect(await ask()).toMatchObject({ finish: 'refused', parts: [] });
});

describe('prompt caching', () => {
  test.each([anthropic, openrouter])(
    '%s marks the system prompt, the last request and this one',
    async (name) => {
      const { ask, server } = await talkTo(name);
      const turns = ['a', 'b', 'c'].flatMap((id) => [assistant(name, call(id)), result(id, `result ${id}`)]);
      await ask([user('Go'), ...turns]);
      const marked = server.requests[0]?.raw.matchAll(/"([^"]*)","cache_control"/g) ?? [];
      expect(Array.from(marked, ([, text]) => text)).toEqual(['Be brief.', 'result b', 'result c']);
    },
  );

  test('OpenRouter gets no markers for a model that caches by itself', async () => {
    const { ask, server } = await talkTo('openrouter/openai/gpt-6.1-sol');
    await ask();
    expect(server.requests[0]?.body.session_id).toBe('agent-1');
    expect(server.requests[0]?.raw).not.toContain('cache_control');
  });

  test('OpenAI gets the cache key, within its length limit', async () => {
    const { ask, server } = await talkTo(openai);
    await ask();
    await ask(undefined, { cacheKey: 'k'.repeat(100) });
    expect(server.requests.map(({ body }) => body.prompt_cache_key)).toEqual(['agent-1', 'k'.repeat(64)]);
  });
});

test.each([
  ['claude-sonnet-5-5', 64_000],
  ['claude-opus-4-1', 32_000],
  ['claude-not-yet-known', 64_000],
])('%s may write %i tokens', async (name, limit) => {
  const { ask, server } = await talkTo(name);
  await ask();
  expect(server.requests[0]?.body.max_tokens).toBe(limit);
});

describe('cost', () => {
  const costOf = async (name: string, cached = 0, input = 1000) =>
    (await (await talkTo(name, [{ text: 'Hi', usage: { input, cached, output: 100 } }])).ask()).cost;

  test.each([anthropic, openai, google])('%s has a list price, lower for cached input', async (name) => {
    const [full, cached] = [await costOf(name), await costOf(name, 900)];
    expect(cached).toBeGreaterThan(0);
    expect(full).toBeGreaterThan(cached ?? Infinity);
  });

  test.each([
    [openrouter, OPENROUTER_CHARGE],
    ['anthropic/claude-not-yet-known', null],
    ['openai-compatible/gpt-6.1-sol', null],
    ['ollama/strict', 0],
  ])('%s costs %s', async (name, cost) => {
    expect(await costOf(name)).toBe(cost);
  });

  test('is unknown when the server counts no tokens', async () => {
    expect(await costOf(openai, 0, 0)).toBeNull();
  });
});
