import { diffArrays } from 'diff';
import { type Entry, sameEntry } from '../../shared/files.ts';
import type { Blobs } from '../trace/blobs.ts';
import { COMPARE_MS, textOfBlob } from './diff.ts';

export type Merged = { entry: Entry | null } | { conflict: string };

/** Lines `start` up to `end` of the base, replaced. */
interface Edit {
  start: number;
  end: number;
  text: string;
}

const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

function editsBetween(base: string[], changed: string[]): Edit[] | null {
  const runs = diffArrays(base, changed, { timeout: COMPARE_MS });
  if (!runs) return null;
  const edits: Edit[] = [];
  let line = 0;
  for (const { added, removed, value } of runs) {
    if (added || removed) {
      let edit = edits.at(-1);
      if (edit?.end !== line) edits.push((edit = { start: line, end: line, text: '' }));
      if (added) edit.text += value.join('');
      else edit.end += value.length;
    }
    if (!added) line += value.length;
  }
  return edits;
}

/** Edits that overlap or touch conflict, as in git, unless they are the same edit. */
export function mergeText(base: string, one: string, other: string): { text: string } | { conflict: string } {
  const lines = linesOf(base);
  const [ours, theirs] = [editsBetween(lines, linesOf(one)), editsBetween(lines, linesOf(other))];
  if (!ours || !theirs) return { conflict: 'you and the agent both changed it, too widely to merge' };
  let text = '';
  let last: Edit | undefined;
  for (const edit of [...ours, ...theirs].sort((a, b) => a.start - b.start)) {
    if (last && edit.start <= last.end) {
      if (edit.start === last.start && edit.end === last.end && edit.text === last.text) continue;
      return {
        conflict: `you and the agent both changed it near line ${Math.min(edit.start + 1, lines.length || 1)}`,
      };
    }
    text += lines.slice(last?.end ?? 0, edit.start).join('') + edit.text;
    last = edit;
  }
  return { text: text + lines.slice(last?.end ?? 0).join('') };
}

/** The three-way merge of one path, the same for sync and for apply. */
export function mergeEntries(
  blobs: Blobs,
  base: Entry | null,
  user: Entry | null,
  agent: Entry | null,
): Merged {
  if (sameEntry(user, agent) || sameEntry(base, agent)) return { entry: user };
  if (sameEntry(base, user)) return { entry: agent };
  if (!user) return { conflict: 'you deleted it, and the agent changed it' };
  if (!agent) return { conflict: 'you changed it, and the agent deleted it' };
  if (user.kind !== 'file' || agent.kind !== 'file') return { conflict: 'you and the agent both changed it' };

  const mode = agent.mode === base?.mode || !base ? user.mode : agent.mode;
  if (user.hash === agent.hash || agent.hash === base?.hash) return { entry: { ...user, mode } };
  if (!base) return { conflict: 'the agent made it, and the project has another file of that name' };
  if (user.hash === base.hash) return { entry: { ...agent, mode } };

  // Latin-1 maps bytes to characters one to one, so every encoding and line ending passes through whole.
  const [original, one, other] = [base, user, agent].map((entry) =>
    entry.kind === 'file' ? textOfBlob(blobs, entry.hash, 'latin1') : null,
  );
  if (typeof original !== 'string' || typeof one !== 'string' || typeof other !== 'string') {
    return { conflict: 'you and the agent both changed it, and it is binary or too large to merge' };
  }
  const merged = mergeText(original, one, other);
  if ('conflict' in merged) return merged;
  const bytes = Buffer.from(merged.text, 'latin1');
  return { entry: { kind: 'file', hash: blobs.put(bytes), size: bytes.length, mode } };
}
