import type { TurnEnding } from '../../shared/events.ts';
import { agentOf, awaitsApproval, type GoalView, runningChildren } from '../../shared/session-view.ts';
import { type Agent, type Supervisor, tell } from './agent.ts';
import { approvePlan, handInTask, keepsApprovedChecks, runCheck } from './plan-run.ts';
import { goalBrief, goalCheckFailed, PLAN_NEEDED } from './prompts.ts';

/** Replies in a row with no step in between, after which an agent is taken to be out of ideas. */
const MAX_IDLE_REPLIES = { plan: 2, goal: 4 };

/** Waits while something of the agent's can still send it a message. False if nothing could. */
async function awaitNews({ id, trace }: Agent, withMonitors: boolean, signal: AbortSignal): Promise<boolean> {
  const { view } = trace;
  const isExpecting = () =>
    runningChildren(view, id).length > 0 ||
    (withMonitors && [...view.monitors.values()].some(({ agent }) => agent === id));
  if (!isExpecting()) return false;
  await trace.until(() => agentOf(view, id).unread > 0 || !isExpecting(), signal);
  return true;
}

export const subagentSupervisor = (agent: Agent): Supervisor => ({
  beforeCall: () => null,
  handIn: async (signal) => ((await awaitNews(agent, true, signal)) ? null : { status: 'done' }),
});

/** Holds the main agent to its plan and its goal. */
export class MainSupervisor implements Supervisor {
  readonly #agent: Agent;
  readonly #startSeq: number;
  #idleReplies = 0;
  #lastCall: number | undefined;

  constructor(agent: Agent) {
    this.#agent = agent;
    this.#startSeq = agent.trace.view.seq;
  }

  beforeCall(): 'waiting' | null {
    const { view } = this.#agent.trace;
    if (!awaitsApproval(view)) return null;
    if (!view.turn?.autoApprove || !keepsApprovedChecks(view)) return 'waiting';
    approvePlan(this.#agent, 'flag');
    return null;
  }

  async handIn(signal: AbortSignal): Promise<TurnEnding | null> {
    const agent = this.#agent;
    const { view } = agent.trace;
    const onPlan = view.plan?.status === 'approved';
    // A task may be handed in while its server is still being watched.
    if (await awaitNews(agent, !onPlan, signal)) return null;

    if (view.readOnly) {
      if (this.#countIdleReply() < MAX_IDLE_REPLIES.plan) return this.#goOn(PLAN_NEEDED);
      return {
        status: 'blocked',
        reason: 'The model answered without proposing a plan, so nothing was changed.',
      };
    }
    const planEnding = onPlan ? await handInTask(agent, signal) : undefined;
    if (planEnding !== undefined && planEnding?.status !== 'done') return planEnding;
    if (view.goal?.status === 'active') return this.#pursue(view.goal, signal);
    const changed = view.timeline.findLast(({ type }) => type === 'goal.changed');
    if (view.goal?.status === 'blocked' && (changed?.seq ?? 0) > this.#startSeq) {
      return { status: 'blocked', reason: view.goal.reason ?? undefined };
    }
    return { status: 'done' };
  }

  async #pursue(goal: GoalView, signal: AbortSignal): Promise<TurnEnding | null> {
    const agent = this.#agent;
    const canFinish =
      agentOf(agent.trace.view).config?.tools.some(({ name }) => name === 'finish_goal') ?? false;
    let nudge = goalBrief(goal, canFinish);
    // Without the tool, a reply is the only way to say that the goal is met.
    if (!canFinish) {
      const step = goal.check ? await runCheck(agent, { command: goal.check }, signal) : null;
      if (!goal.check || step?.outcome.status === 'ok') {
        agent.trace.append('goal.changed', { status: 'complete' });
        return { status: 'done' };
      }
      nudge = goalCheckFailed(goal.check, step?.response ?? '');
    }
    if (this.#countIdleReply() < MAX_IDLE_REPLIES.goal) return this.#goOn(nudge);
    return {
      status: 'blocked',
      reason: `The model replied ${this.#idleReplies} times without working on the goal.`,
    };
  }

  #countIdleReply(): number {
    const lastCall = this.#agent.trace.view.steps.findLast(({ callId }) => callId !== null)?.n;
    this.#idleReplies = lastCall === this.#lastCall ? this.#idleReplies + 1 : 1;
    this.#lastCall = lastCall;
    return this.#idleReplies;
  }

  #goOn(message: string): null {
    tell(this.#agent, message);
    return null;
  }
}
