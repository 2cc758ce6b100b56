import * as z from 'zod';
import { formatBytes } from '../../shared/format.ts';
import { explaining } from './file-errors.ts';
import { defineTool, pathInput } from './tool.ts';

export const write = defineTool({
  name: 'write',
  description: 'Create or replace a file, with its folders.',
  input: { path: pathInput, content: z.string() },
  async run({ path, content }, step) {
    const bytes = Buffer.from(content);
    await explaining(
      step,
      'write',
      path,
      (await step.guest()).write(path, bytes, { attribution: step.attribution }),
    );
    return { response: `Wrote ${path} (${formatBytes(bytes.length)}).` };
  },
});
