import { withKind } from '../../shared/files.ts';
import type { Review, ReviewFile } from '../../shared/review.ts';
import type { Trace } from '../trace/trace.ts';
import { checkpointOf } from './checkpoint.ts';
import { IgnoreRules } from './ignore-rules.ts';
import { riskOf } from './risks.ts';

export function reviewOf(trace: Trace): Review {
  const checkpoint = checkpointOf(trace);
  const { blobs } = trace.store;
  const rules = new IgnoreRules((path) => {
    const entry = checkpoint.files.get(path);
    return entry?.kind === 'file' ? blobs.get(entry.hash) : null;
  });
  const files = checkpoint.unapplied().map((change): ReviewFile => ({
    ...withKind(change),
    ignored: !change.before && rules.ignores(change.path),
    risk: riskOf(blobs, change, checkpoint.files),
    renamedFrom: null,
  }));

  const deleted = new Map<string, string>();
  for (const { path, before, after } of files)
    if (before?.size && !after) deleted.set(before.kind + before.hash, path);
  for (const file of files) {
    if (file.before || !file.after || file.ignored) continue;
    file.renamedFrom = deleted.get(file.after.kind + file.after.hash) ?? null;
    deleted.delete(file.after.kind + file.after.hash);
  }
  return { files, filesSeq: trace.view.filesSeq, canUndo: checkpoint.applied.length > 0 };
}
