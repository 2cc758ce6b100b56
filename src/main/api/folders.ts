import { readdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { FolderListing } from '../../shared/contract.ts';
import { messageOf, Problem } from '../../shared/errors.ts';
import { existingProject } from '../sessions/sessions.ts';

/** For choosing a project in a browser, which has no dialog that gives a path. */
export async function listFolders(given: string): Promise<FolderListing> {
  const path = existingProject(given);
  const items = await readdir(path, { withFileTypes: true }).catch((error: unknown) => {
    throw new Problem('usage', `Cannot read ${path}: ${messageOf(error)}`);
  });
  const folders = items
    .filter((item) => item.isDirectory() && !item.name.startsWith('.'))
    .map(({ name }) => name);
  return {
    path,
    parent: dirname(path) === path ? null : dirname(path),
    folders: folders.sort((a, b) => a.localeCompare(b)),
  };
}
