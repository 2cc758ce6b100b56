import * as z from 'zod';
import { sha256 } from '../trace/blobs.ts';
import { explaining } from './file-errors.ts';
import { MAX_READ_BYTES } from './read.ts';
import { replaceOnce } from './replace.ts';
import { defineTool, pathInput } from './tool.ts';

export const edit = defineTool({
  name: 'edit',
  description: 'Replace text in a file. old must match exactly one place.',
  input: {
    path: pathInput,
    old: z.string().min(1, 'must not be empty; use write for a new file'),
    new: z.string(),
  },
  async run({ path, old, new: replacement }, step) {
    const guest = await step.guest();
    const before = await explaining(step, 'edit', path, guest.read(path, MAX_READ_BYTES));
    const { bytes, line } = replaceOnce(before, old, replacement);
    await explaining(
      step,
      'edit',
      path,
      guest.write(path, bytes, { attribution: step.attribution, ifHash: sha256(before) }),
    );
    return { response: `Edited ${path} at line ${line}.` };
  },
});
