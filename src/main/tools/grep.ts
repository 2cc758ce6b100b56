import * as z from 'zod';
import { ripgrep } from './ripgrep.ts';
import { defineTool, pathInput } from './tool.ts';

export const grep = defineTool({
  name: 'grep',
  description: 'Search file contents with a regular expression. Gives path:line:text.',
  input: {
    pattern: pathInput,
    path: pathInput.optional(),
    glob: pathInput.optional(),
    ignore_case: z.boolean().optional(),
  },
  run: ({ pattern, path, glob, ignore_case }, step) =>
    ripgrep(
      step,
      [
        '--no-heading',
        '--with-filename',
        '--line-number',
        '--crlf',
        '--max-columns=400',
        '--max-columns-preview',
        `--regexp=${pattern}`,
        ...(glob ? [`--glob=${glob}`] : []),
        ...(ignore_case ? ['--ignore-case'] : []),
      ],
      path,
    ),
});
