import { Problem } from '../../../shared/errors.ts';
import type { Chat } from '../chat.ts';

export interface ReplCommand {
  /** With its `/` or `!`. */
  name: string;
  /** Absent when it takes none. */
  takes?: string;
  does: string;
  run(chat: Chat, rest: string): Promise<void> | void;
}

export function firstWord(text: string): [word: string, rest: string] {
  const [, word = '', rest = ''] = /^(\S*)\s*([^]*)$/.exec(text.trim()) ?? [];
  return [word, rest];
}

/**
 * Takes a command's own flags out of free text, which may hold any others. A value is quoted, or else runs
 * to the next of these flags: `--check npm test --silent` needs no quotes.
 */
export function takeFlags(
  text: string,
  names: string[],
): { rest: string; values: (name: string) => string[] } {
  const flag = `--(?:${names.join('|')})(?=[\\s=]|$)`;
  const value = `"([^"]*)"(?=\\s|$)|'([^']*)'(?=\\s|$)|([^]*?)(?=\\s*${flag}|$)`;
  const found: [string, string][] = [];
  const rest = text.replace(
    new RegExp(`(?:^|\\s*)(${flag})(?:=|\\s*)(?:${value})`, 'g'),
    (_, name: string, double?: string, single?: string, bare?: string) => {
      found.push([name.slice(2), double ?? single ?? bare ?? '']);
      return '';
    },
  );
  return {
    rest: rest.trim(),
    values: (name) => found.filter(([given]) => given === name).map(([, text]) => text),
  };
}

export const wrongUse = (usage: string): Problem => new Problem('usage', `Use it so: ${usage}`);
