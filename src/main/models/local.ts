import type { Endpoint } from './endpoint.ts';
import { httpFetch } from './http-fetch.ts';
import { dig, listOf } from './json.ts';

const PROBE_TIMEOUT_MS = 2000;

/** Undefined when the server is absent, slow, or does not know the question. */
async function ask({ key }: Endpoint, url: string, question?: object): Promise<unknown> {
  try {
    const response = await httpFetch(url, {
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      signal: AbortSignal.timeout(PROBE_TIMEOUT_MS),
      ...(question && { method: 'POST', body: JSON.stringify(question) }),
    });
    const answer: unknown = await response.json();
    return response.ok ? answer : undefined;
  } catch {
    return undefined;
  }
}

const askOwnApi = (endpoint: Endpoint, path: string, question?: object): Promise<unknown> =>
  ask(endpoint, endpoint.url.replace(/\/v1$/, '') + path, question);

/** The chat models on a server; null when no model server answers there. */
export async function listModels(endpoint: Endpoint): Promise<string[] | null> {
  const answer = await ask(endpoint, `${endpoint.url}/models`);
  // An Ollama with no models sends `data: null`.
  const data = dig(answer, 'data');
  if (data !== null && !Array.isArray(data)) return null;
  return listOf(data)
    .map((model) => dig(model, 'id'))
    .filter((id) => typeof id === 'string')
    .filter((id) => !/embed/i.test(id));
}

/** The window that the model was loaded with, which is often far below what it was trained for. */
export async function loadedWindow(endpoint: Endpoint, modelId: string): Promise<number | null> {
  const window = await askWindow(endpoint, modelId);
  return typeof window === 'number' && window > 0 ? window : null;
}

async function askWindow(endpoint: Endpoint, modelId: string): Promise<unknown> {
  const find = (models: unknown, field: string, names: unknown[]) =>
    listOf(models).find((model) => names.includes(dig(model, field)));

  switch (endpoint.provider.id) {
    case 'ollama': {
      const running = dig(await askOwnApi(endpoint, '/api/ps'), 'models');
      return dig(find(running, 'name', [modelId, `${modelId}:latest`]), 'context_length');
    }
    case 'lmstudio': {
      const models = dig(await askOwnApi(endpoint, '/api/v0/models'), 'data');
      return dig(find(models, 'id', [modelId]), 'loaded_context_length');
    }
    default: {
      const props = await askOwnApi(endpoint, `/props?model=${encodeURIComponent(modelId)}`);
      return dig(props, 'default_generation_settings', 'n_ctx');
    }
  }
}

/** Ollama can drop an image without a word, so it is asked first. The others refuse the request. */
export async function mayTakeImages(endpoint: Endpoint, modelId: string): Promise<boolean> {
  if (endpoint.provider.id !== 'ollama') return true;
  const capabilities = dig(await askOwnApi(endpoint, '/api/show', { model: modelId }), 'capabilities');
  return !Array.isArray(capabilities) || capabilities.includes('vision');
}
