import type { Change, Entry } from '../../shared/files.ts';
import type { Blobs } from '../trace/blobs.ts';

const MAX_COMPARED_BYTES = 1024 * 1024;
const MAX_COMPARED_FILES = 2000;

/** For each added path, the deleted one that had the very same content. */
export function exactRenames(changes: Change[]): Map<string, string> {
  const deleted = new Map(
    changes.flatMap(({ path, before, after }) =>
      before?.size && !after ? [[before.kind + before.hash, path]] : [],
    ),
  );
  const renames = new Map<string, string>();
  for (const { path, before, after } of changes) {
    const source = !before && after && deleted.get(after.kind + after.hash);
    if (!source) continue;
    renames.set(path, source);
    deleted.delete(after.kind + after.hash);
  }
  return renames;
}

/** Of the added files, those that share most of their lines with a deleted one: moved, and then edited. */
export function editedMoves(blobs: Blobs, deleted: Change[], added: Change[]): Set<string> {
  if (deleted.length === 0 || added.length === 0) return new Set();
  const linesOf = (entry: Entry | null) =>
    new Set(
      entry?.kind === 'file' && entry.size <= MAX_COMPARED_BYTES
        ? blobs.get(entry.hash).toString('latin1').match(/\S.*/g)
        : [],
    );
  const sources = new Map<string, Set<string>>();
  for (const { before } of deleted.slice(0, MAX_COMPARED_FILES)) {
    const lines = linesOf(before);
    for (const line of lines) sources.set(line, lines);
  }
  const wasMoved = ({ after }: Change) => {
    const lines = linesOf(after);
    const shared = Map.groupBy(lines, (line) => sources.get(line));
    return [...shared].some(
      ([source, { length }]) => source && 2 * length >= Math.max(source.size, lines.size),
    );
  };
  return new Set(
    added
      .slice(0, MAX_COMPARED_FILES)
      .filter(wasMoved)
      .map(({ path }) => path),
  );
}
