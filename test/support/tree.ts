import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';

/** Every file and link under a folder, `.git` apart: its mode and bytes, or its target. */
export function treeOf(folder: string, prefix = ''): Record<string, string> {
  const tree: Record<string, string> = {};
  for (const name of readdirSync(join(folder, prefix)).sort()) {
    const [path, full] = [prefix + name, join(folder, prefix, name)];
    const stat = lstatSync(full);
    if (stat.isSymbolicLink()) tree[path] = `-> ${readlinkSync(full)}`;
    else if (stat.isFile()) tree[path] = `${(stat.mode & 0o777).toString(8)} ${readFileSync(full, 'latin1')}`;
    else if (name !== '.git') Object.assign(tree, treeOf(folder, `${path}/`));
  }
  return tree;
}
