import { diffArrays } from 'diff';
import { type Entry, sameEntry } from '../../shared/files.ts';
import type { Blobs } from '../trace/blobs.ts';
import { COMPARE_MS, textOfBlob } from './diff.ts';

/** `marked` is the file with both sides of each conflict in it. */
export type Merged = { entry: Entry | null } | { conflict: string; marked?: Entry };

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

const MARKERS = ['<<<<<<< the user', '======= the agent', '>>>>>>> the agent'];

export const hasConflictMarkers = (blobs: Blobs, entry: Entry | null): boolean => {
  const text = entry?.kind === 'file' ? textOfBlob(blobs, entry.hash, 'latin1') : null;
  return typeof text === 'string' && /^(<{7} the user|[=>]{7} the agent)\r?$/m.test(text);
};

/** Edits that overlap or touch conflict, as in git, unless they come to the same. The text then has both, marked. */
export function mergeText(base: string, user: string, agent: string): { text?: string; conflict?: string } {
  const lines = linesOf(base);
  const [users, agents] = [editsBetween(lines, linesOf(user)), editsBetween(lines, linesOf(agent))];
  if (!users || !agents) return { conflict: 'you and the agent both changed it, too widely to merge' };

  const regions: { start: number; end: number; edits: Edit[] }[] = [];
  for (const edit of [...users, ...agents].sort((a, b) => a.start - b.start)) {
    const last = regions.at(-1);
    if (!last || edit.start > last.end) regions.push({ start: edit.start, end: edit.end, edits: [edit] });
    else {
      last.end = Math.max(last.end, edit.end);
      last.edits.push(edit);
    }
  }
  const patched = (start: number, end: number, edits: Edit[]) =>
    edits
      .map((edit, index) => lines.slice(edits[index - 1]?.end ?? start, edit.start).join('') + edit.text)
      .join('') + lines.slice(edits.at(-1)?.end ?? start, end).join('');

  const byUser = new Set(users);
  let conflict: string | undefined;
  const merged = regions.map(({ start, end, edits }): Edit => {
    const [mine = '', theirs = ''] = [true, false].map((side) =>
      patched(
        start,
        end,
        edits.filter((edit) => byUser.has(edit) === side),
      ),
    );
    if (mine === theirs) return { start, end, text: mine };
    if (edits.length === 1) return { start, end, text: patched(start, end, edits) };
    conflict ??= `you and the agent both changed it near line ${Math.min(start + 1, lines.length || 1)}`;
    const lineBreak = /\r?\n/.exec(user)?.[0] ?? '\n';
    const parts = [MARKERS[0], mine, MARKERS[1], theirs, MARKERS[2]];
    return { start, end, text: parts.map((part) => part?.replace(/[^\n]$/, `$&${lineBreak}`)).join('') };
  });
  return { text: patched(0, lines.length, merged), ...(conflict && { conflict }) };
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
  const { text, conflict = '' } = mergeText(original, one, other);
  if (text === undefined) return { conflict };
  const bytes = Buffer.from(text, 'latin1');
  const entry: Entry = { kind: 'file', hash: blobs.put(bytes), size: bytes.length, mode };
  return conflict ? { conflict, marked: entry } : { entry };
}
