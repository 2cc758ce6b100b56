import { lstat, readdir, realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { DefinitionError } from '../../../shared/definitions.ts';
import { errorIn, Fault } from '../fault.ts';
import type { SearchFolder } from './boundary.ts';
import { mayExist } from './read.ts';

export interface Listing {
  /** Regular files: the shallowest first, then by name. */
  files: string[];
  /** Links that may not be followed, and things that are neither file nor folder. */
  refused: DefinitionError[];
  /** Folders whose contents are unknown. */
  unlisted: DefinitionError[];
}

export const MAX_ENTRIES = 2000;

const isSkipped = (name: string) => name.startsWith('.') || name === 'node_modules' || name === '__pycache__';

/** Lists a tree without its dotfiles. Of a subfolder that holds a marker file, only that file is listed. */
export async function walk(
  { path: root, boundary }: SearchFolder,
  isMarker: (name: string) => boolean = () => false,
): Promise<Listing> {
  const listing: Listing = { files: [], refused: [], unlisted: [] };
  const queue = mayExist(root) ? [root] : [];
  const realPaths = new Map<string, string>();
  const isAbove = (path: string, real: string): boolean =>
    path !== root && (realPaths.get(dirname(path)) === real || isAbove(dirname(path), real));

  async function enter(path: string, real: string): Promise<void> {
    // A link back up the tree would never end.
    if (isAbove(path, real)) return;
    realPaths.set(path, real);
    const names = (await readdir(real)).filter((name) => !isSkipped(name)).toSorted();
    const marker = path === root ? undefined : names.find(isMarker);
    const children = marker === undefined ? names : [marker];
    if (queue.length + children.length > MAX_ENTRIES) {
      throw new Fault(`takes ${root} past the limit of ${MAX_ENTRIES} files and folders`);
    }
    queue.push(...children.map((name) => join(path, name)));
  }

  for (const path of queue) {
    try {
      const isLink = (await lstat(path)).isSymbolicLink();
      const real = isLink || path === root ? await boundary(path) : await realpath(path);
      const stats = await stat(real);
      if (stats.isFile()) listing.files.push(path);
      else if (!stats.isDirectory()) throw new Fault('is not a regular file');
      else await enter(path, real).catch((error: unknown) => listing.unlisted.push(errorIn(path, error)));
    } catch (error) {
      listing.refused.push(errorIn(path, error));
    }
  }
  return listing;
}
