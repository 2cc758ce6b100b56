/* oxlint-disable no-control-regex -- painted text holds escapes */
import { eastAsianWidth } from 'get-east-asian-width';

// The text here is inert, so its only escapes are our own colours.

const COLOURS = /(\x1b\[[\d;]*m)/;
const RESET = '\x1b[0m';
const PRINTABLE_ASCII = /^[ -~]*$/;
const UNSEEN = /^[\p{Mark}\p{Default_Ignorable_Code_Point}]+$/u;
const EMOJI = /^(?:\p{Emoji_Presentation}|\p{Emoji}\uFE0F)/u;

let segmenter: Intl.Segmenter | undefined;

export function graphemesOf(text: string): string[] {
  if (PRINTABLE_ASCII.test(text)) return text.split('');
  return Array.from((segmenter ??= new Intl.Segmenter()).segment(text), ({ segment }) => segment);
}

function cellsOf(piece: string): number {
  if (piece.startsWith('\x1b') || UNSEEN.test(piece)) return 0;
  return EMOJI.test(piece) ? 2 : eastAsianWidth(piece.codePointAt(0) ?? 0);
}

/** Graphemes and colour escapes. A tab's width depends on where it lands, so it becomes spaces. */
const piecesOf = (line: string): string[] =>
  line
    .replaceAll('\t', '    ')
    .split(COLOURS)
    .flatMap((part) => (part.startsWith('\x1b') ? [part] : graphemesOf(part)));

export const widthOf = (line: string): number =>
  PRINTABLE_ASCII.test(line)
    ? line.length
    : piecesOf(line).reduce((width, piece) => width + cellsOf(piece), 0);

const padEnd = (line: string, width: number): string => line + ' '.repeat(Math.max(0, width - widthOf(line)));

/** Gives each row the colours that were in force where it starts, and ends them with it. */
function coloured(rows: string[]): string[] {
  let colours = '';
  return rows.map((row, index) => {
    const start = colours;
    colours += row.match(new RegExp(COLOURS, 'g'))?.join('') ?? '';
    return start + row + (colours && index < rows.length - 1 ? RESET : '');
  });
}

function rowsOf(pieces: string[], width: number, measure: (piece: string) => number): string[] {
  const rows: string[] = [];
  let [row, used] = ['', 0];
  for (const piece of pieces) {
    const cells = measure(piece);
    if (used > 0 && used + cells > width) {
      rows.push(row);
      [row, used] = ['', 0];
    }
    row += piece;
    used += cells;
  }
  return [...rows, row];
}

/** A line as rows of at most `width` cells. */
export const wrap = (line: string, width: number): string[] =>
  coloured(rowsOf(piecesOf(line), width, cellsOf));

/** The same, broken between words where it can be. */
export function wrapWords(line: string, width: number): string[] {
  const words = line
    .split(/(?<= )(?! )/)
    .flatMap((word) => (widthOf(word) > width ? piecesOf(word) : [word]));
  return coloured(rowsOf(words, width, widthOf).map((row) => row.trimEnd()));
}

/** Words that follow a label, each further row starting under the first word. Unbroken if the width is unknown. */
export function hanging(label: string, text: string, columns: number | undefined): string[] {
  const margin = widthOf(label);
  if (!columns || margin > columns / 2) return [label + text];
  return wrapWords(text, columns - 1 - margin).map(
    (row, at) => (at === 0 ? label : ' '.repeat(margin)) + row,
  );
}

/** A line cut to `width` cells. */
export const fit = (line: string, width: number): string =>
  widthOf(line) <= width ? line : `${wrap(line, width - 1)[0]}…`;

/** Rows whose columns line up. */
export function table(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, widthOf(cell))));
  return rows.map((row) =>
    row
      .map((cell, at) => padEnd(cell, widths[at] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
