import { Fault } from '../fault.ts';
import { isKnownKey, toolRoleOf } from '../frontmatter/keys.ts';
import type { Frontmatter } from '../frontmatter/parse.ts';
import { CLOSING_FENCE, isBlank, isComment, type Line } from '../frontmatter/split.ts';
import { leadingLimit, limitsIn, listedTool, type Mention } from './limit-mentions.ts';

const KEY_AT_START = /^[\s-]*(\w[\w-]*) ?:/;
const CODE_FENCE = /^\s*(?:```|~~~)/;

const hasContent = (line: Line) =>
  !isBlank(line) && !isComment(line) && !CLOSING_FENCE.test(line.text.trim());

/**
 * Refuses a file with a limit where it would not be read: indented into another value, run into a
 * description, or outside the fences. A stray allow-list is harmless beside a real one.
 */
export function refuseStrayLimits(frontmatter: Frontmatter, hasAllowList: boolean): void {
  const unclear = frontmatter.fields.find(({ key }) => toolRoleOf(key) === 'unclear');
  if (unclear && !hasAllowList) {
    const advice = 'use "tools" or "disallowed_tools"';
    throw new Fault(`"${unclear.key}" may limit tools but is not understood; ${advice}`, unclear.line);
  }
  const refuse = (mentions: Mention[], place: string) => {
    const stray = mentions.find(({ kind }) => kind !== 'allow' || !hasAllowList);
    if (!stray) return;
    const advice =
      stray.kind === 'tool'
        ? 'indent it under the key that it belongs to'
        : 'start it on a line of its own, unindented, with ": " after the key';
    throw new Fault(
      `"${stray.word}" ${place}; ${advice}, between the two --- that open the file`,
      stray.line,
    );
  };
  refuse(straysInHead(frontmatter), 'limits nothing here');
  refuse(straysInBody(frontmatter), 'is outside the frontmatter');
}

function straysInHead({ fields, lines }: Frontmatter): Mention[] {
  const head = lines.head.filter(hasContent);
  const keys = new Map(fields.map(({ key, line }) => [line, key]));
  const mentions = [
    ...head.filter(({ number }) => !keys.has(number)).flatMap(leadingLimit),
    ...limitsIn(head),
  ];
  return mentions.filter(({ word, kind, line }) => {
    const owner = fields.findLast((field) => field.line <= line);
    if (!owner) return true;
    const role = toolRoleOf(owner.key);
    if (kind === 'tool') return role === null || role === 'unclear';
    const isTheKeyItself = owner.line === line && owner.key.endsWith(word);
    return !isTheKeyItself && !(role === 'permission' && word === 'deny');
  });
}

function straysInBody({ fields, lines }: Frontmatter): Mention[] {
  const suspects = misplacedFrontmatter(lines.body);
  // A fence put too early leaves a value, or the rest of a list, at the top of the body.
  const openKey = lines.head
    .filter(hasContent)
    .slice(-1)
    .filter(({ text }) => text.endsWith(':'));
  const endsInList = toolRoleOf(fields.at(-1)?.key ?? '') === 'deny';
  return [
    ...(endsInList ? suspects.slice(0, 1).flatMap(listedTool) : []),
    ...limitsIn([...openKey, ...suspects]),
  ];
}

/** All of a body that opens like frontmatter; else its first paragraph and what lies above a later fence. */
function suspectLength(lines: Line[]): number {
  const firstBlank = lines.findIndex(isBlank);
  const opensWithKeys = lines
    .slice(0, firstBlank)
    .some(({ text }) => isKnownKey(KEY_AT_START.exec(text)?.[1] ?? ''));
  if (firstBlank === -1 || opensWithKeys) return lines.length;
  return Math.max(firstBlank, lines.findLastIndex(({ text }) => text.trimEnd().endsWith('---')) + 1);
}

function misplacedFrontmatter(body: Line[]): Line[] {
  const lines = body.slice(Math.max(0, body.findIndex(hasContent)));
  // A code block that opens the body wraps the frontmatter; any other quotes an example.
  let isWrapped = CODE_FENCE.test(lines[0]?.text ?? '');
  let isQuoted = false;
  return lines.slice(0, suspectLength(lines)).filter((line, index) => {
    if (index > 0 && CODE_FENCE.test(line.text)) {
      isQuoted = !isWrapped && !isQuoted;
      isWrapped = false;
    }
    return !isQuoted && hasContent(line);
  });
}
