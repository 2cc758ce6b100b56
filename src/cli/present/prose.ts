import { inert } from '../../shared/terminal-text.ts';
import { hanging } from '../terminal/cells.ts';
import type { Page } from './page.ts';

export const isFence = (line: string): boolean => /^\s*(```|~~~)/.test(line);

const MARKER = /^\s*(?:[-*+] |\d+[.)] )?/;

/** A line of Markdown, set for a screen. Code and tables keep their lines, so that they can be copied. */
export function proseRows(line: string, isCode: boolean, { paint, columns }: Page): string[] {
  const text = inert(line);
  if (!columns) return [text];
  if (isFence(text)) return [paint('dim', text)];
  if (isCode || text.startsWith('|')) return [text];

  const marker = MARKER.exec(text)?.[0] ?? '';
  const body = /^#{1,6} /.test(text)
    ? paint('bold', text)
    : text
        .slice(marker.length)
        .replace(/`[^`]+`|\*\*([^*\s][^*]*)\*\*/g, (span, strong?: string) =>
          strong ? paint('bold', strong) : paint('cyan', span),
        );
  return hanging(marker, body, columns);
}
