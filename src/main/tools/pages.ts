import { ToolFailure } from './tool.ts';

const PAGE_LINES = 2000;
const PAGE_CHARS = 40_000;
export const LINE_CHARS = 4000;

/** Lines from `offset` on, as many as fit a page, and how to go on. */
export async function pageOf(
  lines: AsyncIterable<string[]> | Iterable<string[]>,
  offset = 1,
  limit = PAGE_LINES,
): Promise<string> {
  const page: string[] = [];
  let chars = 0;
  let number = 0;
  for await (const group of lines) {
    for (const line of group) {
      if (++number < offset) continue;
      if (page.length >= Math.min(limit, PAGE_LINES) || chars >= PAGE_CHARS) {
        return `${page.join('\n')}\n[Lines ${offset} to ${number - 1}. For more, use offset ${number}.]`;
      }
      page.push(line.length > LINE_CHARS ? `${line.slice(0, LINE_CHARS)} [line cut here]` : line);
      chars += Math.min(line.length, LINE_CHARS) + 1;
    }
  }
  if (number === 0) return '[empty]';
  if (page.length === 0) throw new ToolFailure(`Offset ${offset} is past the last line, which is ${number}.`);
  return page.join('\n');
}
