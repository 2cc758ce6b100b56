import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, Problem } from '../../../shared/errors.ts';
import type { KeyPlace, ProviderStatus } from '../../../shared/models.ts';
import { variable } from '../endpoint.ts';
import { readIfPresent, writePrivately } from '../files.ts';
import { howToGiveKey, PROVIDERS, type Provider } from '../providers.ts';
import type { Keychain } from './keychain.ts';

/** Stands in a key's file, so that the keychain is opened only for a key that is there. No key has spaces. */
const IN_KEYCHAIN = 'in the system keychain';
const KEY_FORM = /^[!-~]+$/;

/** Anything shorter is a placeholder such as `none`, and masking it would mangle ordinary text. */
export const isSecret = (key: string): boolean => key.length >= 8;

export class Keys {
  readonly #folder: string;
  readonly #env: NodeJS.ProcessEnv;
  readonly #keychain: Keychain | null;
  readonly #seen = new Set<string>();

  constructor(home: string, env: NodeJS.ProcessEnv, keychain: Keychain | null) {
    this.#folder = join(home, 'keys');
    this.#env = env;
    this.#keychain = keychain;
  }

  async source(provider: Provider): Promise<ProviderStatus['keySource']> {
    if (this.#inEnvironment(provider).length > 0) return 'environment';
    const saved = await this.#saved(provider);
    if (saved === null) return null;
    return saved === IN_KEYCHAIN ? 'keychain' : 'file';
  }

  async read(provider: Provider): Promise<string | null> {
    const found = this.#inEnvironment(provider)[0] ?? (await this.#saved(provider));
    const key =
      found === IN_KEYCHAIN
        ? await this.#useKeychain(provider, (keychain) => keychain.get(provider.id))
        : found;
    return key ? this.#accept(provider, key) : null;
  }

  async save(provider: Provider, text: string): Promise<KeyPlace> {
    if (provider.keyVariables.length === 0) throw new Problem('usage', `${provider.label} takes no key.`);
    const key = this.#accept(provider, text.trim());
    const inKeychain = await this.#keychain?.set(provider.id, key).then(
      () => true,
      () => false,
    );
    const path = this.#path(provider);
    await writePrivately(path, `${inKeychain ? IN_KEYCHAIN : key}\n`);
    return inKeychain ? { kind: 'keychain' } : { kind: 'file', path };
  }

  async remove(provider: Provider): Promise<void> {
    if ((await this.#saved(provider)) === IN_KEYCHAIN) {
      await this.#useKeychain(provider, (keychain) => keychain.delete(provider.id));
    }
    await rm(this.#path(provider), { force: true });
  }

  secrets(): string[] {
    const inEnvironment = PROVIDERS.flatMap((provider) => this.#inEnvironment(provider));
    return [...new Set([...inEnvironment, ...this.#seen])].filter(isSecret);
  }

  #path(provider: Provider): string {
    return join(this.#folder, provider.id);
  }

  #inEnvironment(provider: Provider): string[] {
    return provider.keyVariables.flatMap((name) => variable(this.#env, name) ?? []);
  }

  async #saved(provider: Provider): Promise<string | null> {
    const saved = (await readIfPresent(this.#path(provider)))?.trim() || null;
    if (saved !== null && saved !== IN_KEYCHAIN) this.#seen.add(saved);
    return saved;
  }

  #accept(provider: Provider, key: string): string {
    if (!KEY_FORM.test(key)) {
      const cause = `That is not a key for ${provider.label}: a key is one word of plain ASCII.`;
      throw new Problem('usage', `${cause} ${howToGiveKey(provider)}`);
    }
    this.#seen.add(key);
    return key;
  }

  async #useKeychain<T>(provider: Provider, use: (keychain: Keychain) => Promise<T>): Promise<T> {
    const unavailable = (why: string) =>
      new Problem(
        'usage',
        `The ${provider.label} key is in the system keychain, which is not available (${why}). ` +
          `Unlock it, or give the key again. ${howToGiveKey(provider)}`,
      );
    if (!this.#keychain) throw unavailable('it is turned off, or there is no desktop session');
    return use(this.#keychain).catch((error: unknown) => Promise.reject(unavailable(messageOf(error))));
  }
}
