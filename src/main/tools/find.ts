import { ripgrep } from './ripgrep.ts';
import { defineTool, pathInput } from './tool.ts';

export const find = defineTool({
  name: 'find',
  description: 'List the files whose path matches a glob, such as *.py or src/**/*.ts.',
  input: { pattern: pathInput, path: pathInput.optional() },
  run: ({ pattern, path }, step) => ripgrep(step, ['--files', `--glob=${pattern}`], path),
});
