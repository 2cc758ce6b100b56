import { Problem } from '../../shared/errors.ts';
import { ALIASES, PROVIDER_IDS, PROVIDERS, type Provider } from './providers.ts';

export interface ModelName {
  provider: Provider;
  /** Null when only a server was named: it must be asked what it has. */
  modelId: string | null;
}

/** Reads `PROVIDER/ID`, `PROVIDER`, or a bare `ID`, which goes to `fallback` when no provider owns it. */
export function parseName(text: string, fallback: Provider | null): ModelName {
  const name = text.trim();
  const [prefix, ...rest] = name.split('/');
  const named = PROVIDERS.find(({ id }) => id === prefix);
  if (named) {
    const id = rest.join('/');
    const modelId = named.id === 'anthropic' ? (ALIASES.get(id) ?? id) : id;
    return { provider: named, modelId: modelId || (named.models[0] ?? null) };
  }
  const modelId = ALIASES.get(name) ?? name;
  const provider = PROVIDERS.find(({ owns }) => owns?.test(modelId)) ?? fallback;
  if (!provider || !modelId) {
    throw new Problem(
      'usage',
      `No provider is known for the model "${name}". Write it as PROVIDER/ID, with one of: ${PROVIDER_IDS}.`,
    );
  }
  return { provider, modelId };
}

export const fullName = ({ provider, modelId }: ModelName): string =>
  modelId === null ? provider.id : `${provider.id}/${modelId}`;
