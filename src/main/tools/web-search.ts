import * as z from 'zod';
import { clip } from '../../shared/format.ts';
import { defineTool, ToolFailure } from './tool.ts';
import { getPage } from './web.ts';

const MAX_RESULTS = 10;

const resultsSchema = z.object({
  results: z.array(z.object({ url: z.string(), title: z.string().nullish(), content: z.string().nullish() })),
});

/** Asks a SearXNG server, which needs no key. Its host must be permitted like any other. */
export const webSearch = defineTool({
  name: 'web_search',
  description: 'Search the web. Gives titles, addresses and snippets.',
  input: { query: z.string().min(1).max(1000) },
  async run({ query }, step) {
    const service = step.abilities.searchService();
    if (!service) throw new ToolFailure('No search service is set up any more.');
    const { status, bytes } = await getPage(
      step,
      `${service.replace(/\/+$/, '')}/search?${new URLSearchParams({ q: query, format: 'json' }).toString()}`,
    );
    try {
      const found = resultsSchema.parse(JSON.parse(bytes.toString())).results.slice(0, MAX_RESULTS);
      const entries = found.map(({ url, title, content }) =>
        [title, url, content]
          .map((text) => clip(text ?? '', 500))
          .join('\n')
          .trim(),
      );
      return { response: entries.join('\n\n') || '[no results]' };
    } catch {
      throw new ToolFailure(
        `The search service answered ${status}, with no results in JSON. Tell the user: its JSON format may be turned off.`,
      );
    }
  },
});
