import { clip, count } from '../../shared/format.ts';
import { inert, inertLine } from '../../shared/terminal-text.ts';
import { quoteForShell } from '../../shared/shell.ts';
import type { Paint } from '../output.ts';

export const linesOf = (text: string): string[] => inert(text).replace(/\n$/, '').split('\n');

export const indented = (lines: string[], margin = '  '): string[] => lines.map((line) => margin + line);

/** The start of a text, inert and on one line. */
export const glimpse = (text: string, length = 200): string =>
  inertLine(clip(text.trim(), length).replace(/\s+/g, ' '));

export const dotted = (parts: (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join(' · ');

/** The first lines, and how many more there are. */
export const atMost = (most: number, lines: string[], paint: Paint, noun = 'line'): string[] =>
  lines.length <= most + 1
    ? lines
    : [...lines.slice(0, most), paint('dim', `… ${count(lines.length - most, `more ${noun}`)}`)];

/** A word as a shell must be given it, for a program to get it unchanged. */
export const quoted = (word: string): string => (/^[\w./:-]+$/.test(word) ? word : quoteForShell(word));

/** A word that can be pasted into a shell. */
export const shellWord = (word: string): string => inertLine(quoted(word));
