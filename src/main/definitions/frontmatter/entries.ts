import { Fault } from '../fault.ts';
import { squash } from '../spelling.ts';
import { isKnownKey } from './keys.ts';
import { isBlank, isComment, type Line } from './split.ts';

/** A top-level key with the lines of its value. */
export interface Entry {
  key: string;
  line: number;
  /** What follows the colon. */
  rest: string;
  more: Line[];
}

const MAX_KEYS = 200;
const KEY = /^(["']?)(\p{L}[\p{L}\d_. -]{0,63}?)\1 *:(.*)$/su;
const CONTINUATION = /^(?:[ #\]}]|- |-?$)/;

/** Groups lines by key before any YAML is read, so that a fault in one value cannot swallow the next key. */
export function groupEntries(head: Line[]): Entry[] {
  const entries: Entry[] = [];
  let runOnEnd = 0;
  for (const [index, line] of head.entries()) {
    const current = entries.at(-1);
    const entry = index < runOnEnd ? null : entryAt(line);
    if (entry) {
      if (entries.push(entry) > MAX_KEYS) throw new Fault(`has more than ${MAX_KEYS} keys`, line.number);
      if (squash(entry.key) === 'description') runOnEnd = index + 1 + runOnLength(head.slice(index + 1));
    } else if (current && (index < runOnEnd || CONTINUATION.test(line.text))) {
      current.more.push(line);
    } else if (!isBlank(line) && !isComment(line)) {
      throw new Fault('expected "key: value", or a line of --- to end the frontmatter', line.number);
    }
  }
  return entries;
}

function entryAt({ number, text }: Line): Entry | null {
  const [, , key, rest = ''] = KEY.exec(text) ?? [];
  if (key === undefined) return null;
  const isSpaced = rest === '' || rest.startsWith(' ');
  if (!isSpaced && isKnownKey(key)) throw new Fault(`missing space after "${key}:"`, number);
  return isSpaced && (isKnownKey(key) || !key.includes(' ')) ? { key, line: number, rest, more: [] } : null;
}

/** A description with unindented prose takes every line up to the next known key, `user: …` included. */
function runOnLength(following: Line[]): number {
  const next = following.findIndex((line) => isKnownKey(entryAt(line)?.key ?? ''));
  const lines = next === -1 ? following : following.slice(0, next);
  return lines.some((line) => !entryAt(line) && !CONTINUATION.test(line.text)) ? lines.length : 0;
}
