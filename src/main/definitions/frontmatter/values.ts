import { isNode, isScalar, parseDocument } from 'yaml';
import { messageOf } from '../../../shared/errors.ts';
import { Fault } from '../fault.ts';
import { squash } from '../spelling.ts';
import type { Entry } from './entries.ts';
import { isBlank, isComment, joinLines } from './split.ts';

export interface Field {
  /** As written. */
  key: string;
  line: number;
  /** Whether the value is not valid YAML and was taken as plain text. */
  isMended: boolean;
  /** Text, or lists and maps of text. Throws on a fault, which thus matters only in a key that is used. */
  read(): unknown;
}

const MAX_ALIAS_EXPANSIONS = 50;

/** The failsafe schema keeps `off`, `007` and `4.10` as the text that was written. */
const parse = (source: string) =>
  parseDocument(source, { schema: 'failsafe', prettyErrors: false, logLevel: 'error' });

export function readFields(entries: Entry[]): Field[] {
  const checked = entries.map((entry) => ({ entry, ...check(entry) }));
  // One document, so that an alias finds an anchor under another key.
  const document = parse(checked.map(({ yaml }, index) => `${index}:${yaml}\n`).join(''));
  return checked.map(({ entry: { key, line }, isMended, fault }, index) => ({
    key,
    line,
    isMended,
    read() {
      if (fault) throw fault;
      try {
        const node = document.get(String(index), true);
        if (!isNode(node)) throw new Error('an earlier value is not closed');
        return node.toJS(document, { maxAliasCount: MAX_ALIAS_EXPANSIONS }) as unknown;
      } catch (error) {
        throw new Fault(`"${key}" cannot be read: ${messageOf(error)}`, line);
      }
    },
  }));
}

function check(entry: Entry): { yaml: string; isMended: boolean; fault?: Fault } {
  const yaml = `${entry.rest}\n${joinLines(entry.more)}`;
  const document = parse(`key:${yaml}`);
  // An unknown tag is only a warning to YAML, yet `!Bash` would vanish from the value.
  const [error] = [...document.errors, ...document.warnings];
  const isProse = squash(entry.key) === 'description';
  if (!error && (!isProse || isScalar(document.get('key', true)))) return { yaml, isMended: false };

  const text = isProse ? withoutBlockMarker(yaml) : oneLineText(entry);
  if (text !== null) return { yaml: ` ${JSON.stringify(text)}`, isMended: true };
  return { yaml: '', isMended: false, fault: explain(entry, error?.message) };
}

const withoutBlockMarker = (yaml: string) => yaml.replace(/^ *[|>][+-]?\n/, '').trim();

/** Such as a bare `*`, or quoted names without brackets. A `: ` may be a second key, so it is not mended. */
function oneLineText({ rest, more }: Entry): string | null {
  const [text = ''] = rest.split(' #');
  return more.every((line) => isBlank(line) || isComment(line)) && !text.includes(': ') ? text.trim() : null;
}

function explain({ key, line, rest, more }: Entry, reason = 'unknown fault'): Fault {
  const indented = more.find(({ text }) => /^ +[\w-]+:(?: |$)/.test(text));
  if (!indented || rest === '') return new Fault(`"${key}" is not valid YAML: ${reason}`, line);
  const inner = indented.text.slice(0, indented.text.indexOf(':')).trim();
  return new Fault(`"${inner}" is indented under "${key}"; start it at the margin`, indented.number);
}
