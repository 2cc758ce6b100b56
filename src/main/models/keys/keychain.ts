import { resolve } from 'node:path';
import { variable } from '../endpoint.ts';

/** Every method rejects when the keychain is absent, locked or silent. */
export interface Keychain {
  get(provider: string): Promise<string | null>;
  set(provider: string, key: string): Promise<void>;
  delete(provider: string): Promise<unknown>;
}

/** Long enough for a person to answer an unlock prompt. */
const WAIT_MS = 20_000;

export function systemKeychain(home: string, env: NodeJS.ProcessEnv): Keychain | null {
  if (variable(env, 'CAISSON_KEYCHAIN') === 'off') return null;
  if (process.platform === 'linux' && !variable(env, 'DBUS_SESSION_BUS_ADDRESS')) return null;

  async function entry(provider: string) {
    const { AsyncEntry } = await import('@napi-rs/keyring');
    // Left to choose, the library falls back to the kernel's keyring, which forgets at a restart.
    return new AsyncEntry('caisson', `${provider} (${resolve(home)})`, {
      linux: { store: 'secret-service' },
    });
  }
  return {
    get: (provider) => bounded(entry(provider).then((found) => found.getPassword())),
    set: (provider, key) => bounded(entry(provider).then((found) => found.setPassword(key))),
    delete: (provider) => bounded(entry(provider).then((found) => found.deleteCredential())),
  };
}

function bounded<T>(work: Promise<T>): Promise<T> {
  const { promise: silence, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new Error('it did not answer')), WAIT_MS);
  return Promise.race([work, silence]).finally(() => clearTimeout(timer));
}
