import { expect, test, vi } from 'vitest';
import { effectiveTools } from '../../../src/main/definitions/tools.ts';
import { DEFAULT_TOOLS } from '../../../src/shared/definitions.ts';
import { markdown, scratch } from './scratch.ts';

const yamlImported = vi.hoisted(() => vi.fn<() => void>());
vi.mock('yaml', (importOriginal) => {
  yamlImported();
  return importOriginal();
});

test('the YAML library is imported only for a file with frontmatter', async () => {
  const { definitions } = scratch();
  await Promise.all([
    definitions.resolve(null),
    definitions.agents(),
    definitions.context(),
    definitions.skills(),
  ]);
  expect(yamlImported).not.toHaveBeenCalled();
  await definitions.resolve({ prompt: markdown('name: scout') });
  expect(yamlImported).toHaveBeenCalledOnce();
});

test('general-purpose has the default tools and a prompt that keeps the first request small', async () => {
  const agent = await scratch().definitions.resolve(null);
  expect(effectiveTools(agent)).toEqual(DEFAULT_TOOLS);
  expect(Buffer.byteLength(agent.prompt)).toBeLessThan(600);
});

test.each(['evaluator', 'diagnostics-analyzer'])('%s can read traces, and is told how', async (name) => {
  const agent = await scratch().definitions.resolve({ name });
  expect(effectiveTools(agent)).toEqual(['read', 'grep', 'find', 'ls', 'bash', 'traces']);
  expect(agent.prompt).toContain('`traces`');
});
