export interface Limits {
  steps: number;
  tokens: number;
  minutes: number;
  /** US dollars. */
  cost: number;
}

export type LimitName = keyof Limits;
export const LIMIT_NAMES: readonly LimitName[] = ['steps', 'tokens', 'minutes', 'cost'];

/** For one turn, with its sub-agents. Tokens count each call's whole input, hence the large figure. */
export const DEFAULT_LIMITS: Limits = { steps: 2000, tokens: 300_000_000, minutes: 240, cost: 100 };

export const reachedLimit = (used: Limits, limits: Limits): LimitName | undefined =>
  LIMIT_NAMES.find((name) => used[name] >= limits[name]);

/** Gives each limit that was reached one more allowance, counted from what is used. */
export function extendLimits(limits: Limits, used: Limits, allowance: Limits): Limits {
  const extended = { ...limits };
  for (const name of LIMIT_NAMES) {
    if (used[name] >= limits[name]) extended[name] = used[name] + allowance[name];
  }
  return extended;
}
