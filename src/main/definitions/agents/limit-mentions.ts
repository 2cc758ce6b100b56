import { toolRoleOf } from '../frontmatter/keys.ts';
import type { Line } from '../frontmatter/split.ts';
import { asksForReadOnly } from './limits.ts';
import { toolNamed, withoutScopes } from './tool-names.ts';

/** Text that looks like a limit on tools: a key, or one tool under a key. */
export interface Mention {
  word: string;
  kind: 'allow' | 'deny' | 'tool';
  line: number;
}

const WORDS = /\w[\w-]*/g;
const LEADING_KEY = /^\W{0,40}(\w[\w-]{0,40}(?: tools?)?)["'*\s]{0,4}[:=：]/i;
const SEPARATOR = /^["']?\s*[:=：]/;
const REFUSAL = /^(?:false|ask|deny)$/i;
const VERDICT = /^(?:true|false|allow|ask|deny)$/i;
const FOREIGN_TOOL = /^(?:mcp__|[A-Z][a-z]+[A-Z])/;
/** Enough of a value to tell a list from prose, and it bounds the work for each word. */
const VALUE_LENGTH = 200;

/** A key for tools at the start of a line, whatever its value. */
export const leadingLimit = ({ text, number }: Line): Mention[] =>
  keyMention(LEADING_KEY.exec(text)?.[1] ?? '', number);

/** A line that is just an item such as `- Write`. */
export function listedTool({ text, number }: Line): Mention[] {
  const [word = ''] = text.match(WORDS) ?? [];
  return text.trimStart().startsWith('-') && namesTools(text) ? [{ word, kind: 'tool', line: number }] : [];
}

/** Limits anywhere in these lines. Their values tell them from prose about tools. */
export function limitsIn(lines: Line[]): Mention[] {
  return lines.flatMap(({ text, number }, index) =>
    [...text.matchAll(WORDS)].flatMap(({ 0: word, index: at }, position): Mention[] => {
      const after = text.slice(at + word.length, at + word.length + VALUE_LENGTH);
      const hasSeparator = SEPARATOR.test(after);
      if (!hasSeparator && position > 0) return [];
      const value = /[\w[]/.test(after) ? after : (lines[index + 1]?.text.slice(0, VALUE_LENGTH) ?? '');
      const [first = ''] = value.match(WORDS) ?? [];
      if (hasSeparator && toolNamed(word) && REFUSAL.test(first) && namesTools(`${word} ${value}`)) {
        return [{ word, kind: 'tool', line: number }];
      }
      if (hasSeparator && asksForReadOnly(word, first)) {
        return [{ word, kind: 'deny', line: number }];
      }
      return keyMention(word, number).filter(() => namesTools(value));
    }),
  );
}

function keyMention(word: string, line: number): Mention[] {
  const role = toolRoleOf(word);
  if (role === null || role === 'unclear') return [];
  return [{ word, kind: role === 'allow' ? 'allow' : 'deny', line }];
}

/** Whether the text, up to any key that was joined to its line, is a list of tools. */
function namesTools(text: string): boolean {
  const unscoped = withoutScopes(text);
  const nextKey = [...unscoped.matchAll(/(\w[\w-]*) ?:/g)].find(([, key = '']) => !toolNamed(key));
  const list = unscoped.slice(0, nextKey?.index);
  const words = list.match(WORDS) ?? [];
  if (words.length === 0) return /\[\s*\]/.test(list);
  return (
    words.some(toolNamed) &&
    words.every((word) => toolNamed(word) || VERDICT.test(word) || FOREIGN_TOOL.test(word))
  );
}
