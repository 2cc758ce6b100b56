import { squash, withinOneSlip } from '../spelling.ts';

/** How a key bears on tools. An `unclear` key mentions them without saying which way it cuts. */
export type ToolRole = 'allow' | 'deny' | 'permission' | 'unclear';

/** Caisson's keys other than those for tools, squashed. */
export const PLAIN_KEYS = new Set(['name', 'description', 'model', 'thinking', 'skills']);

/** Keys that other products define. One of them ends a description that runs on. */
const FOREIGN_KEYS = new Set(
  `argumenthint author background category color compatibility disablemodelinvocation effort handoffs hooks
   isolation license maxturns mcpservers memory metadata mode permissionmode readonly tags target temperature
   userinvocable version`.split(/\s+/),
);

const DENYING = /dis+a|den[yi]|block|exclu|forbid|banned|prohibit|without|^(?:no|not|never|un)/;
const ALLOWING =
  /^(?:al+ow(?:ed)?|enabled?|permitted|available|included?|only|list|names?|whitelist|allowlist)?$/;

export function toolRoleOf(key: string): ToolRole | null {
  const whole = squash(key);
  if (withinOneSlip(whole, 'permission') || withinOneSlip(whole, 'permissions')) return 'permission';
  if (/^(?:deny|denied|denylist|disallow|disallowed)$/.test(whole)) return 'deny';
  const words = key.split(/[\s_-]|(?<=[a-z])(?=[A-Z])/).map(squash);
  const toolWord = words.find((word) => withinOneSlip(word, 'tools')) ?? /tools?/.exec(whole)?.[0];
  if (toolWord === undefined) return null;
  const qualifier = whole.replace(toolWord, '');
  if (DENYING.test(qualifier) || withinOneSlip(qualifier, 'disallowed')) return 'deny';
  return ALLOWING.test(qualifier) ? 'allow' : 'unclear';
}

export function isKnownKey(key: string): boolean {
  const role = toolRoleOf(key);
  return (
    (role !== null && role !== 'unclear') || PLAIN_KEYS.has(squash(key)) || FOREIGN_KEYS.has(squash(key))
  );
}
