import { inert } from '../../shared/terminal-text.ts';
import { fit, graphemesOf, widthOf, wrap } from './cells.ts';
import type { Frame, Size } from './screen.ts';

/** Only this much on each side of the cursor is laid out, so that typing after a huge paste stays quick. */
const NEARBY_CHARS = 5000;

/** The prompt and the rows of text around the cursor, within `size`. */
export function editorFrame(prompt: string, text: { before: string; after: string }, size: Size): Frame {
  const label = fit(prompt, Math.max(2, Math.floor(size.columns * 0.6)));
  const margin = widthOf(label);
  const rowsOf = (part: string) =>
    part.split('\n').flatMap((line) => wrap(line, Math.max(2, size.columns - margin)));
  const before = inert(text.before.slice(-NEARBY_CHARS).toWellFormed());
  const after = inert(text.after.slice(0, NEARBY_CHARS).toWellFormed());

  const leading = rowsOf(before);
  const next = after.startsWith('\n') ? '' : (graphemesOf(after.slice(0, 64))[0] ?? '');
  const startsRow = rowsOf(before + next).length > leading.length;
  const [row, column] = startsRow ? [leading.length, 0] : [leading.length - 1, widthOf(leading.at(-1) ?? '')];

  const all = rowsOf(before + after);
  const top = Math.max(0, Math.min(row - Math.floor(size.rows / 2), all.length - size.rows));
  return {
    rows: all.slice(top, top + size.rows).map((part, at) => (at === 0 ? label : ' '.repeat(margin)) + part),
    cursor: { row: row - top, column: margin + column },
  };
}
