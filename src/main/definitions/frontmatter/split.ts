import { Fault } from '../fault.ts';
import { requireUtf8 } from '../files/read.ts';

export interface Line {
  /** From 1, in the whole file. */
  number: number;
  text: string;
}

/** The longest descriptions in use, with many examples, are a few KiB. */
export const MAX_FRONTMATTER_LENGTH = 32 * 1024;

const OPENING_FENCE = /^\s*-{3,}\s*(?:ya?ml\s*)?$/i;
export const CLOSING_FENCE = /^(?:-{3,}|\.{3})\s*$/;

export const isBlank = ({ text }: Line): boolean => text.trim() === '';
export const isComment = ({ text }: Line): boolean => text.trimStart().startsWith('#');
export const joinLines = (lines: Line[]): string => lines.map(({ text }) => text).join('\n');

const indentOf = (line: Line | undefined) => Math.max(0, line?.text.search(/\S/) ?? 0);
const dedent = ({ number, text }: Line, width: number): Line => ({
  number,
  text: text.slice(0, width).trimStart() + text.slice(width),
});

/** Parts a file into its frontmatter, with the spacing made regular, and its body. */
export function splitFile(source: string): { head: Line[]; body: Line[] } {
  requireUtf8(source);
  const lines = source.split(/\r?\n|\r/).map((text, index) => ({ number: index + 1, text }));
  const opening = lines.find((line) => !isBlank(line));
  if (!opening || !OPENING_FENCE.test(opening.text)) return { head: [], body: lines };

  const rest = lines.slice(opening.number);
  const fenceIndent = indentOf(opening);
  const end = rest.findIndex((line) => CLOSING_FENCE.test(dedent(line, fenceIndent).text));
  if (end === -1)
    throw new Fault('the frontmatter is never closed; end it with a line of ---', opening.number);
  if (joinLines(rest.slice(0, end)).length > MAX_FRONTMATTER_LENGTH) {
    throw new Fault(`the frontmatter is larger than ${MAX_FRONTMATTER_LENGTH / 1024} KiB`, opening.number);
  }

  const head = rest.slice(0, end).map(withPlainSpaces);
  const margin = indentOf(head.find((line) => !isBlank(line) && !isComment(line)));
  return { head: head.map((line) => dedent(line, margin)), body: rest.slice(end + 1) };
}

const withPlainSpaces = ({ number, text }: Line): Line => ({
  number,
  text: text
    .replaceAll('\t', '  ')
    .replaceAll(/\p{Zs}/gu, ' ')
    .replaceAll(/[\u200B\uFEFF]/g, '')
    .trimEnd(),
});
