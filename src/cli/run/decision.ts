import type { Command } from '../../shared/commands.ts';
import type { PlanState } from '../../shared/plan.ts';

export const DECISION_HINT = 'y approves the plan, n rejects it, and anything else is sent as a correction.';

/** What a person's reply to a proposed plan means. */
export function decisionOn({ revision }: PlanState, reply: string): Command {
  if (/^(y|yes|ok|approve)$/i.test(reply.trim())) return { type: 'approve', revision };
  return /^(n|no)$/i.test(reply.trim()) ? { type: 'stop' } : { type: 'send', text: reply };
}
