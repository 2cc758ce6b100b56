import { formatBytes } from '../../shared/format.ts';
import type { FolderItem } from '../../shared/guest-protocol.ts';
import { explaining } from './file-errors.ts';
import { defineTool, pathInput } from './tool.ts';

const MAX_SHOWN = 500;

const describe = ({ name, kind, size }: FolderItem) =>
  kind === 'folder' ? `${name}/` : `${name} (${kind === 'file' ? formatBytes(size) : kind})`;

export const ls = defineTool({
  name: 'ls',
  description: 'List a folder.',
  input: { path: pathInput.optional() },
  async run({ path = '.' }, step) {
    const { items, total } = await explaining(step, 'list', path, (await step.guest()).list(path));
    const lines = items.slice(0, MAX_SHOWN).map(describe);
    if (total > lines.length) lines.push(`[${total - lines.length} more; narrow it down with find]`);
    return { response: lines.join('\n') || '[empty]' };
  },
});
