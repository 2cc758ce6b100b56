import { realpath, stat } from 'node:fs/promises';
import { isAbsolute, relative, sep } from 'node:path';
import { Fault } from '../fault.ts';

/** Gives the real path behind a path, or throws if links lead where they may not. */
export type Boundary = (path: string) => Promise<string>;

export interface SearchFolder {
  path: string;
  boundary: Boundary;
}

export const MARKDOWN_EXTENSION = /\.(?:md|markdown)$/i;

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return !isAbsolute(route) && route.split(sep)[0] !== '..';
}

export const anywhere: Boundary = (path) => realpath(path);

/** Folders and Markdown files of a tree. Its other files may be secrets that the sandbox never sees. */
export const markdownWithin =
  (tree: string): Boundary =>
  async (path) => {
    const { real, parts } = await locate(tree, path);
    if (parts.some((part) => part.toLowerCase() === '.git')) throw new Fault('is a link into .git');
    if (MARKDOWN_EXTENSION.test(real) || (await stat(real)).isDirectory()) return real;
    throw new Fault('is a link to a file that is not Markdown');
  };

export const visibleWithin =
  (tree: string): Boundary =>
  async (path) => {
    const { real, parts } = await locate(tree, path);
    if (parts.some((part) => part.startsWith('.'))) throw new Fault('is a link to a hidden file');
    return real;
  };

async function locate(tree: string, path: string): Promise<{ real: string; parts: string[] }> {
  const [realTree, real] = await Promise.all([realpath(tree), realpath(path)]);
  if (!isInside(realTree, real)) throw new Fault(`is reached by a link that leaves ${tree}`);
  return { real, parts: relative(realTree, real).split(sep) };
}
