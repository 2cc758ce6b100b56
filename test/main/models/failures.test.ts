import { describe, expect, test } from 'vitest';
import { ContextOverflow } from '../../../src/main/models/model.ts';
import { REAL_TIMING } from '../../../src/main/models/retry.ts';
import { textOf } from '../../../src/shared/conversation.ts';
import { STRICT_MODELS, type Turn } from '../../support/strict-providers/index.ts';
import {
  answered,
  assistant,
  call,
  closedAddress,
  EVERY_FORMAT,
  LS,
  PICTURE,
  pictured,
  result,
  streamOf,
  talkTo,
  user,
} from './harness.ts';

const { anthropic, openai, google, openrouter, compatible } = STRICT_MODELS;
const problem = (kind: string, words: RegExp) => ({ kind, message: expect.stringMatching(words) });

describe.each(EVERY_FORMAT)('%s', (name) => {
  test('retries passing errors with growing waits', async () => {
    const statuses = [408, 429, 500, 503, 529];
    const { ask, retries, waits } = await talkTo(
      name,
      statuses.map((status) => ({ status })),
    );
    expect(textOf((await ask()).parts)).toBe('Done.');
    expect(retries).toEqual(
      statuses.map((status, index) => ({
        attempt: index + 1,
        delayMs: waits[index],
        reason: expect.stringContaining(`answered ${status}: Scripted ${status}`),
      })),
    );
    expect(waits).toEqual([...new Set(waits)].toSorted((a, b) => a - b));
  });

  test.each(['cut', 'end', 'error'] as const)('returns nothing of a stream broken by "%s"', async (fault) => {
    const { ask, retries } = await talkTo(name, [{ text: 'Partial', calls: [LS], fault }]);
    expect((await ask()).parts).toMatchObject([{ type: 'text', text: 'Done.' }]);
    expect(retries).toHaveLength(1);
  });

  test('gives up on a stalled stream', async () => {
    const stop = new Error('Seen enough');
    const timing = { stallMs: 20, sleep: () => Promise.reject(stop) };
    const { ask, retries } = await talkTo(name, [{ text: 'Partial', fault: 'stall' }], { timing });
    await expect(ask()).rejects.toBe(stop);
    expect(retries).toMatchObject([{ reason: expect.stringContaining('nothing arrived') }]);
  });

  test('stops in the middle of a stream when aborted', async () => {
    const { ask, retries } = await talkTo(name, [{ text: 'Partial', fault: 'stall' }]);
    const stop = new AbortController();
    const reason = new Error('Stopped');
    await expect(ask(undefined, {}, { signal: stop.signal, onDelta: () => stop.abort(reason) })).rejects.toBe(
      reason,
    );
    expect(retries).toEqual([]);
  });

  test('knows its overflow error', async () => {
    const { ask } = await talkTo(name, [{ overflow: 200_000 }]);
    const error: unknown = await ask().catch((thrown: unknown) => thrown);
    expect(error).toBeInstanceOf(ContextOverflow);
    expect(error).toMatchObject({ window: name === openai ? null : 200_000 });
  });

  test('says how to mend a refused key, and does not show it', async () => {
    const key = 'sk-wrong-0123456789';
    const variables = ['ANTHROPIC', 'OPENAI', 'GEMINI', 'OPENROUTER', 'OPENAI_COMPATIBLE'];
    const env = Object.fromEntries(variables.map((prefix) => [`${prefix}_API_KEY`, key]));
    const { ask, server } = await talkTo(name, [], { env });
    await expect(ask()).rejects.toMatchObject(
      problem('usage', /provided: \[key\]\. .*Set \w+_API_KEY, or run \/login/),
    );
    expect(server.rejections).toEqual([expect.stringContaining(key)]);
  });
});

describe('waiting', () => {
  const retryInfo = { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '34s' };
  const message = 'You exceeded your current quota, please check your plan and billing details.';

  test.each<[string, Turn, number]>([
    [anthropic, { status: 429, headers: { 'retry-after': '7' } }, 7000],
    [openai, { status: 429, headers: { 'retry-after': '1', 'retry-after-ms': '250' } }, 250],
    [compatible, { status: 503, headers: { 'retry-after': new Date(0).toUTCString() } }, 0],
    [
      google,
      {
        status: 429,
        body: { error: { code: 429, message, status: 'RESOURCE_EXHAUSTED', details: [retryInfo] } },
      },
      34_000,
    ],
  ])('%s waits as long as it is told', async (name, turn, wait) => {
    const { ask, waits } = await talkTo(name, [turn]);
    await ask();
    expect(waits).toEqual([wait]);
  });

  test('a wait of an hour is left to the user', async () => {
    const { ask } = await talkTo(openai, [{ status: 429, headers: { 'retry-after': '3600' } }]);
    await expect(ask()).rejects.toMatchObject(problem('failed', /Try again in 60 minutes/));
  });

  test('retries end', async () => {
    const { ask, waits } = await talkTo(
      compatible,
      Array.from({ length: 20 }, () => ({ status: 502, body: '<h1>Bad\ngateway</h1>' })),
    );
    await expect(ask()).rejects.toMatchObject(problem('failed', /502: <h1>Bad gateway/));
    expect(waits).toHaveLength(8);
    expect(Math.max(...waits)).toBeLessThanOrEqual(60_000);
  });

  test('an abort ends the wait', async () => {
    const { ask } = await talkTo(openai, [{ status: 429, headers: { 'retry-after': '200' } }], {
      timing: REAL_TIMING,
    });
    const stop = new AbortController();
    const reason = new Error('Stopped');
    const onRetry = () => void setImmediate(() => stop.abort(reason));
    await expect(ask(undefined, {}, { signal: stop.signal, onRetry })).rejects.toBe(reason);
  });

  test('a local server that is not running is soon given up', async () => {
    const { ask, waits } = await talkTo('ollama/strict', [], { env: { OLLAMA_HOST: await closedAddress() } });
    await expect(ask()).rejects.toMatchObject(problem('usage', /ECONNREFUSED.*running at http.*OLLAMA_HOST/));
    expect(waits.reduce((sum, wait) => sum + wait)).toBeLessThanOrEqual(1500);
  });
});

test.each<[string, Turn, string, RegExp]>([
  [
    openai,
    { status: 429, body: { error: { message: 'Quota', code: 'insufficient_quota' } } },
    'usage',
    /out of credit/,
  ],
  [
    anthropic,
    { status: 400, message: 'Your credit balance is too low to access the Anthropic API.' },
    'usage',
    /out of credit/,
  ],
  [openrouter, { status: 402 }, 'usage', /out of credit/],
  [
    google,
    { status: 429, body: { error: { details: [{ quotaId: 'GenerateRequestsPerDayPerProject' }] } } },
    'usage',
    /out of credit/,
  ],
  [
    google,
    { status: 400, body: { error: { details: [{ reason: 'API_KEY_INVALID' }] } } },
    'usage',
    /GEMINI_API_KEY/,
  ],
  [anthropic, { status: 403 }, 'usage', /may use this model/],
  [openai, { status: 404 }, 'usage', /model's name/],
  [anthropic, { status: 307, headers: { location: '/elsewhere' } }, 'usage', /Redirects.*ANTHROPIC_BASE_URL/],
  [compatible, { status: 400, body: { error: 'No such option' } }, 'failed', /400: No such option\./],
  [
    openrouter,
    {
      status: 400,
      body: { error: { message: 'Provider returned error', metadata: { raw: '{"message":"Bad schema"}' } } },
    },
    'failed',
    /Bad schema/,
  ],
  [
    compatible,
    { status: 200, body: '<html>A home page</html>', headers: { 'content-type': 'text/html' } },
    'usage',
    /OPENAI_COMPATIBLE_BASE_URL/,
  ],
])('%s does not retry %j', async (name, turn, kind, words) => {
  const { ask, retries } = await talkTo(name, [turn]);
  await expect(ask()).rejects.toMatchObject(problem(kind, words));
  expect(retries).toEqual([]);
});

test("an error in the caller's own hook is not taken for the provider's", async () => {
  const { ask } = await talkTo(compatible);
  const bug = new Error('Bug');
  const onDelta = () => {
    throw bug;
  };
  await expect(ask(undefined, {}, { onDelta })).rejects.toBe(bug);
});

describe('overflow', () => {
  const llamaCpp = {
    message: 'the request exceeds the available context size, try increasing it',
    n_ctx: 4096,
  };
  const lmStudio = 'The number of tokens to keep from the initial prompt is greater than the context length.';
  const openAi = { type: 'invalid_request_error', code: 'context_length_exceeded', message: 'Too long.' };

  test.each<[string, string, Turn, number | null]>([
    ['llama.cpp', compatible, { status: 400, body: { error: llamaCpp } }, 4096],
    [
      'llama.cpp, mid-stream',
      compatible,
      streamOf({ error: { code: 500, message: 'Context size has been exceeded.' } }),
      null,
    ],
    [
      'Ollama',
      compatible,
      { status: 400, message: 'prompt too long; exceeded max context length by 12 tokens' },
      null,
    ],
    ['LM Studio', compatible, { status: 400, body: { error: lmStudio } }, null],
    [
      'LM Studio, mid-stream',
      compatible,
      streamOf({ error: `${lmStudio} (n_keep: 9000 >= n_ctx: 4096)` }),
      4096,
    ],
    [
      'vLLM',
      compatible,
      {
        status: 400,
        body: {
          object: 'error',
          message: 'The prompt (9000) is longer than the maximum model length of 8192.',
        },
      },
      8192,
    ],
    ['a proxy', compatible, { status: 413, body: 'Request Entity Too Large' }, null],
    [
      'Anthropic, with output',
      anthropic,
      { status: 400, message: 'input length and `max_tokens` exceed context limit: 190000 + 64000 > 200000' },
      200_000,
    ],
    ['OpenAI, mid-stream', openai, streamOf({ type: 'error', sequence_number: 1, error: openAi }), null],
  ])('%s', async (_, name, turn, window) => {
    const { ask } = await talkTo(name, [turn]);
    const error: unknown = await ask().catch((thrown: unknown) => thrown);
    expect(error).toBeInstanceOf(ContextOverflow);
    expect(error).toMatchObject({ window });
  });

  test('a token rate limit is not one', async () => {
    const message =
      'This request would exceed the rate limit of 30,000 input tokens per minute. Reduce the prompt length.';
    const { ask, retries } = await talkTo(anthropic, [{ status: 429, message }]);
    await ask();
    expect(retries).toHaveLength(1);
  });
});

describe('giving way to a refusal', () => {
  const withImage = (name: string, id: string) => [user('Look'), assistant(name, call(id)), pictured(id)];
  const countImages = (raw: string) => raw.split(PICTURE.toString('base64')).length - 1;

  test.each<[string, Turn]>([
    [
      'llamacpp/strict',
      { status: 500, message: 'image input is not supported - hint: you may need to provide the mmproj' },
    ],
    [openrouter, { status: 404, message: 'No endpoints found that support image input' }],
    [anthropic, { status: 400, message: 'Could not process image' }],
  ])('%s is told of an image that it refuses, from then on', async (name, refusal) => {
    const { ask, server, retries } = await talkTo(name, [refusal]);
    await ask(withImage(name, 'a'));
    await ask(withImage(name, 'a'));
    expect(server.requests.map(({ raw }) => countImages(raw))).toEqual([1, 0, 0]);
    expect(server.requests[1]?.raw).toContain('this model cannot see');
    expect(retries).toMatchObject([
      { delayMs: 0, reason: expect.stringContaining('does not take the image') },
    ]);
  });

  test('one bad image does not hide those already seen', async () => {
    const { ask, server } = await talkTo(anthropic, [
      { text: 'Nice' },
      { status: 400, message: 'Could not process image' },
    ]);
    await ask(withImage(anthropic, 'a'));
    await ask([...withImage(anthropic, 'a'), ...withImage(anthropic, 'b')]);
    expect(server.requests.map(({ raw }) => countImages(raw))).toEqual([1, 2, 1]);
  });

  test('an Ollama model without vision is never sent one', async () => {
    const { ask, server } = await talkTo('ollama/strict');
    await ask(withImage('ollama/strict', 'a'));
    expect(server.requests.map(({ raw }) => countImages(raw))).toEqual([0]);
  });

  test('a refusal that goes on is reported', async () => {
    const refusal = { status: 400, message: 'Could not process image' };
    const { ask } = await talkTo(anthropic, [refusal, refusal]);
    await expect(ask(withImage(anthropic, 'a'))).rejects.toMatchObject(
      problem('failed', /Could not process image/),
    );
  });

  test('turns alternate for a chat template that demands it', async () => {
    const { ask, server } = await talkTo(compatible, [
      { status: 500, message: 'Conversation roles must alternate user/assistant' },
    ]);
    await ask([user('One'), user('Two'), assistant(compatible, call('a')), result('a'), user('Three')]);
    const roles = ['system', 'user', 'assistant', 'user', 'assistant', 'tool', 'assistant', 'user'];
    expect(server.requests[1]?.body.messages).toMatchObject(roles.map((role) => ({ role })));
  });

  test.each([anthropic, openai, openrouter])(
    '%s goes on without reasoning that no longer verifies',
    async (name) => {
      const { ask, server } = await talkTo(name, [
        { reasoning: 'Original', calls: [LS] },
        { reasoning: 'Fresh', calls: [LS] },
      ]);
      const altered = JSON.parse(JSON.stringify(answered(await ask())).replaceAll('Original', 'Masked'));
      const history = [user('Hello'), ...altered];
      await ask([...history, ...answered(await ask(history))]);
      expect(server.rejections).toHaveLength(1);
      expect(server.requests.at(-1)?.raw).toContain('Fresh');
      expect(server.requests.at(-1)?.raw).not.toContain('Masked');
    },
  );
});
