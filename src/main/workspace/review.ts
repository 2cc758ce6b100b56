import { posix } from 'node:path';
import { ancestorsOf, withKind } from '../../shared/files.ts';
import type { Review, ReviewFile } from '../../shared/review.ts';
import type { Trace } from '../trace/trace.ts';
import { checkpointOf } from './checkpoint.ts';
import { IgnoreRules } from './ignore-rules.ts';
import { risksIn } from './risks.ts';

export function reviewOf(trace: Trace): Review {
  const checkpoint = checkpointOf(trace);
  const { blobs } = trace.store;
  const rules = new IgnoreRules((path) => {
    const entry = checkpoint.files.get(path);
    return entry?.kind === 'file' ? blobs.get(entry.hash) : null;
  });
  // The project's git also knows rules from outside the workspace. What they kept out stays ignored.
  const keptOut = new Set(
    trace.view.leftOut.flatMap(({ path, reason }) => (reason === 'ignored' ? path.replace(/\/$/, '') : [])),
  );
  const isIgnored = (path: string) =>
    rules.ignores(path) || [path, ...ancestorsOf(path)].some((part) => keptOut.has(part));

  const changes = checkpoint.unapplied();
  const deleted = changes.filter(({ after }) => !after);
  const deletedNames = new Set(deleted.map(({ path }) => posix.basename(path)));
  const deletedContents = new Map(
    deleted.flatMap(({ path, before }) => (before?.size ? [[before.kind + before.hash, path]] : [])),
  );
  const riskOf = risksIn(blobs, checkpoint.files);

  const files = changes.map((change): ReviewFile => {
    const { path, before, after } = change;
    const content = before || !after ? '' : after.kind + after.hash;
    const renamedFrom = deletedContents.get(content) ?? null;
    deletedContents.delete(content);
    // A file that was moved must arrive, even in an ignored folder, or apply would only delete it.
    const wasMoved = renamedFrom !== null || deletedNames.has(posix.basename(path));
    const ignored = !before && !wasMoved && (after?.kind === 'large' || isIgnored(path));
    return { ...withKind(change), ignored, risk: riskOf(change), renamedFrom };
  });
  return { files, filesSeq: trace.view.filesSeq, canUndo: checkpoint.applied.length > 0 };
}
