import type { Usage } from '../../shared/conversation.ts';
import { Problem } from '../../shared/errors.ts';
import { variable, type Endpoint } from './endpoint.ts';
import { loadedWindow, mayTakeImages } from './local.ts';

/** What is known of a model apart from how to talk to it. Null means unknown. */
export interface Facts {
  window(): Promise<number | null>;
  cost(usage: Usage | null): Promise<number | null>;
  mayTakeImages(): Promise<boolean>;
}

const WINDOW_VARIABLE = 'OPENAI_COMPATIBLE_CONTEXT_WINDOW';

export function factsOf(endpoint: Endpoint, modelId: string, env: NodeJS.ProcessEnv): Facts {
  const { kind, id } = endpoint.provider;
  if (kind === 'hosted') return listedFacts(id, modelId);
  return kind === 'local' ? localFacts(endpoint, modelId) : declaredFacts(env);
}

function listedFacts(providerId: string, modelId: string): Facts {
  async function lookUp(usage: Record<string, number>) {
    const { calcPrice } = await import('@pydantic/genai-prices');
    return calcPrice(usage, modelId, { providerId });
  }
  return {
    window: async () => (await lookUp({}))?.model.context_window ?? null,
    async cost(usage) {
      if (!usage) return null;
      const price = await lookUp({
        // The library throws on counts that do not add up, which a gateway can send.
        input_tokens: Math.max(usage.input, usage.cacheRead + usage.cacheWrite),
        cache_read_tokens: usage.cacheRead,
        cache_write_tokens: usage.cacheWrite,
        output_tokens: usage.output,
      });
      // A model that is listed without prices comes out as 0.
      return price?.model_price.input_mtok === undefined ? null : price.total_price;
    },
    mayTakeImages: () => Promise.resolve(true),
  };
}

function localFacts(endpoint: Endpoint, modelId: string): Facts {
  let window: number | null = null;
  let takesImages: boolean | undefined;
  return {
    // Asked again until known, since a server may load the model only at its first request.
    window: async () => (window ??= await loadedWindow(endpoint, modelId)),
    cost: () => Promise.resolve(0),
    mayTakeImages: async () => (takesImages ??= await mayTakeImages(endpoint, modelId)),
  };
}

function declaredFacts(env: NodeJS.ProcessEnv): Facts {
  const window = variable(env, WINDOW_VARIABLE);
  if (window !== null && !/^[1-9]\d*$/.test(window)) {
    throw new Problem('usage', `${WINDOW_VARIABLE} must be a number of tokens, such as 32768.`);
  }
  return {
    window: () => Promise.resolve(window === null ? null : Number(window)),
    cost: () => Promise.resolve(null),
    mayTakeImages: () => Promise.resolve(true),
  };
}
