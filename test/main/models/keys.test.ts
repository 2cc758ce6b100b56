import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { systemKeychain, type Keychain } from '../../../src/main/models/keys/keychain.ts';
import type { Models } from '../../../src/main/models/models.ts';
import { keyFor } from '../../support/strict-providers/index.ts';
import { NO_KEYS, setUp, talkTo } from './harness.ts';

const native = vi.hoisted(() => ({ opened: [] as unknown[][] }));

// The native module is replaced, so that no test can reach a real keychain. This one never answers.
vi.mock('@napi-rs/keyring', () => ({
  AsyncEntry: class {
    constructor(...given: unknown[]) {
      native.opened.push(given);
    }
    getPassword = () => new Promise(() => {});
  },
}));

const KEY = keyFor('anthropic');
const env = NO_KEYS;
const sourceIn = async (models: Models) => (await models.setup()).providers[0]?.keySource;

function memoryKeychain(): Keychain & { entries: Map<string, string> } {
  const entries = new Map<string, string>();
  return {
    entries,
    get: async (provider) => entries.get(provider) ?? null,
    set: async (provider, key) => void entries.set(provider, key),
    delete: async (provider) => entries.delete(provider),
  };
}

const locked = () => Promise.reject(new Error('locked'));
const LOCKED: Keychain = { get: locked, set: locked, delete: locked };

test.each([undefined, LOCKED])(
  'with no usable keychain, a key goes to an owner-only file',
  async (keychain) => {
    const { models, home } = await setUp([], { env, keychain });
    const path = join(home, 'keys', 'anthropic');
    expect(await models.login('anthropic', ` ${KEY}\n`)).toEqual({ kind: 'file', path });
    expect([path, join(home, 'keys')].map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o700]);
    expect(readdirSync(join(home, 'keys'))).toEqual(['anthropic']);

    const restarted = await talkTo('sonnet', [], { env, home });
    await restarted.ask();
    expect(restarted.models.secrets()).toEqual([KEY]);
    expect(await sourceIn(restarted.models)).toBe('file');
    await models.logout('anthropic');
    expect(await sourceIn(restarted.models)).toBeNull();
  },
);

test('a key in the keychain replaces the one on disk', async () => {
  const keychain = memoryKeychain();
  const { home, models: before } = await setUp([], { env });
  await before.login('anthropic', 'sk-an-older-key');
  const { models } = await setUp([], { env, home, keychain });
  expect(await models.login('anthropic', KEY)).toEqual({ kind: 'keychain' });
  expect(readFileSync(join(home, 'keys', 'anthropic'), 'utf8')).not.toContain('sk-');

  const restarted = await talkTo('sonnet', [], { env, home, keychain });
  await restarted.ask();
  expect(restarted.models.secrets()).toEqual([KEY]);
  await models.logout('anthropic');
  expect([keychain.entries.size, await sourceIn(models)]).toEqual([0, null]);
});

test('a locked keychain is named, and is opened only for a key that it holds', async () => {
  const { models: before, home } = await setUp([], { env, keychain: memoryKeychain() });
  await before.login('anthropic', KEY);
  const { models } = await setUp([], { env, home, keychain: LOCKED });
  expect(await sourceIn(models)).toBe('keychain');
  await expect(models.open('sonnet')).rejects.toThrow(/keychain, which is not available \(locked\)/);
  await expect(models.logout('anthropic')).rejects.toThrow(/not available/);
  await expect(models.open('openai-compatible/strict')).resolves.toBeDefined();
});

test('the environment wins over a saved key', async () => {
  const { models, open, server } = await setUp();
  await models.login('anthropic', 'sk-a-saved-key');
  await (await open('sonnet')).ask();
  expect([await sourceIn(models), server.rejections]).toEqual(['environment', []]);
});

test('secrets hold unused keys too, but no placeholders', async () => {
  const keys = {
    GEMINI_API_KEY: 'first-google-key',
    GOOGLE_API_KEY: 'second-google-key',
    OPENAI_COMPATIBLE_API_KEY: 'x',
  };
  const { models } = await setUp([], { env: { ...env, ...keys } });
  expect(models.secrets()).toEqual(['first-google-key', 'second-google-key']);
});

test.each([
  ['anthropic', '', /not a key/],
  ['anthropic', 'two\nlines', /not a key/],
  ['ollama', KEY, /takes no key/],
  ['../elsewhere', KEY, /no provider/],
])('login to %s with %j is refused', async (provider, key, words) => {
  const { models, home } = await setUp();
  await expect(models.login(provider, key)).rejects.toThrow(words);
  expect(readdirSync(home)).toEqual([]);
});

describe('the system keychain', () => {
  const desktop = { DBUS_SESSION_BUS_ADDRESS: 'unused' };
  afterEach(() => void vi.useRealTimers());

  test('can be turned off', () => {
    expect(systemKeychain('/data', { ...desktop, CAISSON_KEYCHAIN: 'off' })).toBeNull();
  });

  test.runIf(process.platform === 'linux')('needs a session bus on Linux', () => {
    expect(systemKeychain('/data', {})).toBeNull();
  });

  test('is asked for a persistent entry of this data folder, and not waited on for ever', async () => {
    await import('@napi-rs/keyring');
    vi.useFakeTimers();
    const outcome = systemKeychain('/data', desktop)?.get('openai').catch(String);
    await vi.dynamicImportSettled();
    await vi.runAllTimersAsync();
    expect(await outcome).toMatch(/did not answer/);
    expect(native.opened).toEqual([['caisson', 'openai (/data)', { linux: { store: 'secret-service' } }]]);
  });
});
