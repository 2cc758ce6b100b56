import { Fault } from '../fault.ts';
import { toolRoleOf, type ToolRole } from '../frontmatter/keys.ts';
import type { Frontmatter } from '../frontmatter/parse.ts';
import { CLOSING_FENCE, isBlank, isComment, type Line } from '../frontmatter/split.ts';
import { toolNamed } from './tool-names.ts';

interface Stray {
  key: string;
  role: ToolRole;
  line: number;
}

const LEADING_KEY = /^\W{0,40}(\w[\w-]{0,40}(?: tools?)?)["'*\s]{0,4}[:=：]/i;
const WORDS = /\w[\w-]*/g;
const CODE_FENCE = /^\s*(?:```|~~~)/;
/** Longer than any list of tools, and it bounds the work on a line. */
const TAIL_LENGTH = 400;

/**
 * Refuses a file with a limit where it would not be read: indented into another value, run into a
 * description, or outside the fences. A stray allow-list is harmless beside a real one.
 */
export function refuseStrayLimits({ fields, lines }: Frontmatter, hasAllowList: boolean): void {
  const matters = ({ role }: Stray) => role === 'deny' || role === 'permission' || !hasAllowList;

  for (const { key, line } of fields) {
    const isSwitch = toolNamed(key) && /:\s*(?:true|false|allow|ask|deny)$/i.test(textAt(lines.head, line));
    if (isSwitch) throw new Fault(`"${key}" is a tool; indent it under "tools" or "permission"`, line);
    if (toolRoleOf(key) === 'unclear' && !hasAllowList) {
      throw new Fault(
        `"${key}" may limit tools but is not understood; use "tools" or "disallowed_tools"`,
        line,
      );
    }
  }

  const keyLines = new Set(fields.map(({ line }) => line));
  const head = lines.head.filter((line) => !isBlank(line) && !isComment(line));
  const values = head.map((line) =>
    keyLines.has(line.number) ? { ...line, text: line.text.slice(line.text.indexOf(':') + 1) } : line,
  );
  const inHead = [
    ...head.filter(({ number }) => !keyLines.has(number)).flatMap(leadingKey),
    ...listsIn(values),
  ];
  const inBody = listsIn(misplacedFrontmatter(lines.body));

  const stray = [...inHead, ...inBody].find(matters);
  if (!stray) return;
  const place = inHead.includes(stray) ? 'is not a key here' : 'is outside the frontmatter';
  throw new Fault(
    `"${stray.key}" ${place}, so it would limit nothing; ` +
      `write "${stray.key}: …" unindented, between the two lines of --- that open the file`,
    stray.line,
  );
}

const textAt = (lines: Line[], line: number) => lines.find(({ number }) => number === line)?.text ?? '';

function strayKey(key: string, line: number): Stray[] {
  const role = toolRoleOf(key);
  return role === null || role === 'unclear' ? [] : [{ key, role, line }];
}

const leadingKey = ({ text, number }: Line): Stray[] => strayKey(LEADING_KEY.exec(text)?.[1] ?? '', number);

/** Finds a key for tools that is followed by their names, which tells it from prose about tools. */
function listsIn(lines: Line[]): Stray[] {
  return lines.flatMap(({ text, number }, index) => {
    const tail = text.slice(-TAIL_LENGTH);
    const next = lines[index + 1]?.text.slice(0, TAIL_LENGTH) ?? '';
    return [...tail.matchAll(WORDS)].flatMap(({ 0: key, index: at }) => {
      const after = tail.slice(at + key.length);
      const isPlacedAsKey = /^["']?\s*[:=：]/.test(after) || tail.slice(0, at).trim() === '';
      return isPlacedAsKey
        ? strayKey(key, number).filter(() => namesTools(/[\w[]/.test(after) ? after : next))
        : [];
    });
  });
}

function namesTools(text: string): boolean {
  const words = text.replaceAll(/\([^()]*\)/g, '').match(WORDS) ?? [];
  const isCompanion = (word: string) =>
    /^(?:mcp__|[A-Z][a-z]+[A-Z]|(?:true|false|allow|ask|deny)$)/.test(word);
  if (words.length === 0) return /\[\s*\]/.test(text);
  return words.some(toolNamed) && words.every((word) => toolNamed(word) || isCompanion(word));
}

/** The body's first paragraph, and what lies above a later fence, except for quoted examples. */
function misplacedFrontmatter(body: Line[]): Line[] {
  const lines = body.slice(
    Math.max(
      0,
      body.findIndex((line) => !isBlank(line)),
    ),
  );
  const firstBlank = lines.findIndex(isBlank);
  const lastFence = lines.findLastIndex(({ text }) => CLOSING_FENCE.test(text.trim()));
  // A code block that opens the file wraps the frontmatter; any other quotes an example.
  let isWrapped = CODE_FENCE.test(lines[0]?.text ?? '');
  let isQuoted = false;
  return lines
    .slice(0, firstBlank === -1 ? undefined : Math.max(firstBlank, lastFence))
    .filter((line, index) => {
      if (index > 0 && CODE_FENCE.test(line.text)) {
        isQuoted = !isWrapped && !isQuoted;
        isWrapped = false;
      }
      return !isQuoted && !isBlank(line) && !isComment(line);
    });
}
