import { describe, expect, test, vi } from 'vitest';
import { baseUrl } from '../../../src/main/models/endpoint.ts';
import { providerNamed, PROVIDERS } from '../../../src/main/models/providers.ts';
import { LOCAL_WINDOW } from '../../support/strict-providers/local.ts';
import { closedAddress, NO_KEYS, setUp, talkTo } from './harness.ts';

const usage = (words: RegExp) => ({ kind: 'usage', message: expect.stringMatching(words) });

describe('names', () => {
  test.each([
    ['sonnet', 'anthropic/claude-sonnet-5-5'],
    ['anthropic/opus', 'anthropic/claude-opus-5-5'],
    ['claude-haiku-4-5', 'anthropic/claude-haiku-4-5'],
    ['gpt-5.5', 'openai/gpt-5.5'],
    ['o3', 'openai/o3'],
    ['gemini-3.5-flash', 'google/gemini-3.5-flash'],
    ['google', 'google/gemini-3.8-flash'],
    ['openrouter/qwen/qwen3:free', 'openrouter/qwen/qwen3:free'],
    ['openai-compatible/Qwen/Qwen3-8B', 'openai-compatible/Qwen/Qwen3-8B'],
    ['Qwen/Qwen3-8B', 'openai-compatible/Qwen/Qwen3-8B'],
    ['gpt-oss-20b', 'openai-compatible/gpt-oss-20b'],
    ['olmo', 'openai-compatible/olmo'],
    ['llamacpp', 'llamacpp/strict'],
  ])('%s is %s', async (name, id) => {
    expect((await talkTo(name)).model.id).toBe(id);
  });

  test.each([
    ['mystery', /PROVIDER\/ID, with one of: anthropic, openai/],
    ['', /No provider is known/],
    ['sonnet', /no key for Anthropic\. Set ANTHROPIC_API_KEY, or run \/login anthropic/],
    ['openai-compatible/x', /Set OPENAI_COMPATIBLE_BASE_URL/],
  ])('"%s" with nothing set up says what to do', async (name, words) => {
    const { models } = await setUp([], { env: { ...NO_KEYS, OPENAI_COMPATIBLE_BASE_URL: '' } });
    await expect(models.open(name)).rejects.toMatchObject(usage(words));
  });
});

describe('the default model', () => {
  test('is missing, with advice, when nothing is set up', async () => {
    const { models, server } = await setUp([], { env: NO_KEYS });
    const { defaultModel, advice } = await models.setup();
    expect(defaultModel).toBeNull();
    expect(advice).toMatch(/ANTHROPIC_API_KEY[^]*Ollama/);
    await expect(models.open(null)).rejects.toMatchObject({ kind: 'usage', message: advice });
    expect(server.probes).toEqual([]);
  });

  test.each(['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'])(
    'follows %s',
    async (name) => {
      const setup = await (await setUp([], { env: { ...NO_KEYS, [name]: 'a-google-key' } })).models.setup();
      expect(setup).toMatchObject({ defaultModel: 'google/gemini-3.8-flash', advice: null });
      expect(setup.providers.slice(1, 3)).toMatchObject([
        { id: 'openai', ready: false, keySource: null },
        { id: 'google', ready: true, keySource: 'environment', keyVariable: 'GEMINI_API_KEY' },
      ]);
    },
  );

  test('is remembered, and CAISSON_MODEL wins', async () => {
    const { models, home } = await setUp();
    expect(await models.setDefault('opus')).toBe('anthropic/claude-opus-5-5');
    await expect(models.setDefault('')).rejects.toMatchObject({ kind: 'usage' });
    const defaultWith = async (env: NodeJS.ProcessEnv) =>
      (await (await setUp([], { home, env })).models.open(null)).id;
    expect(await defaultWith({})).toBe('anthropic/claude-opus-5-5');
    expect(await defaultWith({ CAISSON_MODEL: 'o3' })).toBe('openai/o3');
  });

  test('is not swapped for another when its key is gone', async () => {
    const { models } = await setUp([], { env: { CAISSON_MODEL: 'o3', OPENAI_API_KEY: '' } });
    expect(await models.setup()).toMatchObject({
      defaultModel: null,
      advice: expect.stringContaining('OPENAI_API_KEY'),
    });
  });
});

describe('addresses', () => {
  const addressOf = (id: string, given: string) => {
    const provider = providerNamed(id);
    return baseUrl(provider, { [provider.urlVariable]: given });
  };

  test.each([
    ['anthropic', '', 'https://api.anthropic.com/v1'],
    ['anthropic', 'https://gateway.test/claude/', 'https://gateway.test/claude/v1'],
    ['anthropic', 'https://gateway.test/v1/', 'https://gateway.test/v1'],
    ['google', 'https://gateway.test', 'https://gateway.test/v1beta'],
    ['openai', 'https://gateway.test/openai', 'https://gateway.test/openai'],
    ['openai-compatible', 'http://gateway.test:8000/', 'http://gateway.test:8000'],
    ['ollama', '0.0.0.0', 'http://127.0.0.1:11434/v1'],
    ['ollama', ':9000', 'http://127.0.0.1:9000/v1'],
    ['ollama', 'box.test', 'http://box.test:11434/v1'],
    ['ollama', '[::1]', 'http://[::1]:11434/v1'],
    ['ollama', 'https://box.test', 'https://box.test/v1'],
    ['llamacpp', 'http://box.test:81', 'http://box.test:81/v1'],
  ])('%s at "%s" is %s', (id, given, url) => {
    expect(addressOf(id, given)).toBe(url);
  });

  test.each(['gateway.test:8000', 'not a url', 'https://me:secret@gateway.test'])(
    '"%s" is refused',
    (given) => {
      expect(() => addressOf('openai', given)).toThrow(/^OPENAI_BASE_URL must be/);
    },
  );

  test("the process's own environment is not read", async () => {
    vi.stubEnv('ANTHROPIC_API_KEY', 'from-the-process');
    vi.stubEnv('ANTHROPIC_BASE_URL', await closedAddress());
    const { ask, server } = await talkTo('sonnet');
    await ask().finally(() => vi.unstubAllEnvs());
    expect(server.rejections).toEqual([]);
  });
});

describe('context windows', () => {
  const offered = PROVIDERS.flatMap(({ id, models }) => models.map((model) => `${id}/${model}`));

  test.each(offered)('%s, which we offer, is in the price data', async (name) => {
    expect(await (await talkTo(name)).model.contextWindow()).toBeGreaterThanOrEqual(200_000);
  });

  test.each([
    ['ollama/strict', LOCAL_WINDOW],
    ['lmstudio/strict', LOCAL_WINDOW],
    ['llamacpp/strict', LOCAL_WINDOW],
    ['ollama/not-loaded', null],
    ['claude-not-yet-known', null],
  ])('%s has %s', async (name, window) => {
    expect(await (await talkTo(name)).model.contextWindow()).toBe(window);
  });

  test('a compatible server is asked for nothing but replies', async () => {
    const env = { OPENAI_COMPATIBLE_CONTEXT_WINDOW: '32768' };
    const { model, ask, server } = await talkTo('openai-compatible/strict', [], { env });
    await ask();
    expect(await model.contextWindow()).toBe(32_768);
    expect(server.probes).toEqual([]);
  });

  test('a window that is not a number is refused', async () => {
    const env = { OPENAI_COMPATIBLE_CONTEXT_WINDOW: 'large' };
    await expect(talkTo('openai-compatible/strict', [], { env })).rejects.toMatchObject(
      usage(/number of tokens/),
    );
  });
});

describe('local servers', () => {
  test('are found with their chat models', async () => {
    const { models } = await setUp();
    expect((await models.findLocal()).map((server) => server.models)).toEqual([
      ['ollama/strict'],
      ['lmstudio/strict'],
      ['llamacpp/strict'],
    ]);
  });

  test('that are down or misaddressed do not hide the others', async () => {
    const { models, server } = await setUp([], {
      env: { OLLAMA_HOST: await closedAddress(), LMSTUDIO_BASE_URL: 'not a url' },
    });
    expect(await models.findLocal()).toEqual([
      {
        provider: 'llamacpp',
        label: 'llama.cpp',
        url: `${server.url}/llamacpp/v1`,
        models: ['llamacpp/strict'],
      },
    ]);
    await expect(models.open('ollama')).rejects.toMatchObject(usage(/Found no model.*OLLAMA_HOST/));
  });
});
