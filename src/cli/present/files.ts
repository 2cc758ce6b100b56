import type { Api } from '../../shared/contract.ts';
import type { FileChange } from '../../shared/files.ts';
import { clip, formatBytes } from '../../shared/format.ts';
import type { Hunk, ReviewFile } from '../../shared/review.ts';
import { inertLine } from '../../shared/terminal-text.ts';
import type { Paint } from '../output.ts';
import { atMost } from './text.ts';

const CHANGE_STYLES = { added: 'green', modified: 'yellow', deleted: 'red' } as const;

/** Enough for any line of code, and little of a minified file. */
const PREVIEW_LINE_CHARS = 300;

type ShownFile = FileChange & Partial<ReviewFile>;

export function fileLine({ change, path, before, after, renamedFrom }: ShownFile, paint: Paint): string {
  const notes = [
    renamedFrom && `renamed from ${inertLine(renamedFrom)}`,
    after?.kind === 'link' && 'link',
    before &&
      after &&
      before.mode !== after.mode &&
      `mode ${before.mode.toString(8)} → ${after.mode.toString(8)}`,
  ].filter(Boolean);
  const note = notes.length > 0 ? paint('dim', ` (${notes.join(', ')})`) : '';
  return `${paint(CHANGE_STYLES[change], change.padEnd(8))} ${inertLine(path)}${note}`;
}

function hunkLines(hunk: Hunk, paint: Paint, lineChars: number): string[] {
  const range = (start: number, lines: number) => `${lines === 0 ? start - 1 : start},${lines}`;
  const header = `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`;
  const lines = hunk.lines.map((line) => {
    const text = inertLine(clip(line.replace(/\r$/, ''), lineChars));
    if (line.startsWith('+')) return paint('green', text);
    return paint(line.startsWith('-') ? 'red' : 'dim', text);
  });
  return [paint('cyan', header), ...lines];
}

/** A file's name and its diff: all of it, or a preview of `most` lines. */
export async function diffLines(api: Api, file: ShownFile, paint: Paint, most = Infinity): Promise<string[]> {
  const { before, after } = file;
  const title = fileLine(file, paint);
  if (file.renamedFrom || before?.hash === after?.hash) return [title];
  const diff =
    before?.kind === 'large' || after?.kind === 'large'
      ? ({ kind: 'large' } as const)
      : await api.review.diff({ before: before?.hash ?? null, after: after?.hash ?? null });
  if (diff.kind !== 'text') {
    const kind = diff.kind === 'binary' ? 'binary' : 'too large to compare';
    return [`${title} ${paint('dim', `(${kind}, ${formatBytes((after ?? before)?.size ?? 0)})`)}`];
  }
  const lineChars = most === Infinity ? Infinity : PREVIEW_LINE_CHARS;
  const lines = diff.hunks.flatMap((hunk) => hunkLines(hunk, paint, lineChars));
  return [title, ...atMost(most, lines, paint)];
}
