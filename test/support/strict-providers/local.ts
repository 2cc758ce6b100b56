export const LOCAL_WINDOW = 8192;

const listing = { data: [{ id: 'strict' }, { id: 'nomic-embed-text' }] };

/** What the local servers tell about themselves, by path. */
export const LOCAL_PAGES: Record<string, object> = {
  '/openai-compatible/v1/models': listing,
  '/ollama/v1/models': listing,
  '/ollama/api/ps': { models: [{ name: 'strict:latest', context_length: LOCAL_WINDOW }] },
  '/ollama/api/show': { capabilities: ['completion', 'tools'] },
  '/lmstudio/v1/models': listing,
  '/lmstudio/api/v0/models': {
    data: [{ id: 'strict', max_context_length: 131_072, loaded_context_length: LOCAL_WINDOW }],
  },
  '/llamacpp/v1/models': listing,
  '/llamacpp/props': { default_generation_settings: { n_ctx: LOCAL_WINDOW } },
};
