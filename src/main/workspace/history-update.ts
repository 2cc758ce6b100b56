import { type Change, type Entry, sameEntry, type Tree } from '../../shared/files.ts';
import type { Blobs } from '../trace/blobs.ts';
import { splitOn } from './git.ts';

/**
 * Lays a fresh copy of the project's history over the workspace's, after the user has committed.
 * Nothing of the agent's is lost: its objects and branches stay, and its commits on this branch get a ref.
 */
export function overlayHistory(blobs: Blobs, files: Tree, fresh: Tree, branch: string | null): Change[] {
  const wanted = new Map<string, Entry | null>(fresh);
  const linesOf = (entry: Entry | undefined) =>
    entry?.kind === 'file' ? splitOn('\n', blobs.get(entry.hash).toString()) : [];
  const join = (path: string, keyOf: (line: string) => string | undefined) => {
    const lines = [...linesOf(files.get(path)), ...linesOf(fresh.get(path))].filter((line) =>
      /^\w/.test(line),
    );
    const bytes = Buffer.from(
      [...new Map(lines.map((line) => [keyOf(line), `${line}\n`])).values()].join(''),
    );
    if (bytes.length > 0)
      wanted.set(path, { kind: 'file', hash: blobs.put(bytes), size: bytes.length, mode: 0o644 });
  };
  join('.git/packed-refs', (line) => line.split(' ')[1]);
  join('.git/shallow', (line) => line);

  const moved = `.git/refs/heads/${branch}`;
  const agentsTip = branch === null ? undefined : files.get(moved);
  if (agentsTip)
    wanted.set(moved, null).set(`.git/refs/heads/before-sync-${agentsTip.hash.slice(0, 7)}`, agentsTip);

  return [...wanted]
    .map(([path, after]) => ({ path, before: files.get(path) ?? null, after }))
    .filter(({ before, after }) => !sameEntry(before, after));
}
