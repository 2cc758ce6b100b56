import { clip, subjectOf } from '../../shared/format.ts';
import type { Step } from '../../shared/session-view.ts';
import type { Agent } from './agent.ts';

export const MAX_SAME_FAILURES = 5;

/** While a job runs, the same failure may be a poll. A forgotten job still must not excuse it for ever. */
const MAX_POLLS = 100;

/** Notices an agent that makes the same failing call again and again while no file changes. */
export class Repeats {
  readonly #agent: Agent;
  readonly #failures = new Map<string, number>();
  #changedSeq: number;

  constructor(agent: Agent) {
    this.#agent = agent;
    this.#changedSeq = agent.trace.view.changedSeq;
  }

  /** Why the run should stop after this step, if it should. */
  async judge({ action, payload, outcome }: Step): Promise<string | null> {
    const { trace, workspace } = this.#agent;
    const call = `${action} ${JSON.stringify(payload)}`;
    if (trace.view.changedSeq !== this.#changedSeq) this.#failures.clear();
    this.#changedSeq = trace.view.changedSeq;
    if (outcome.status === 'ok') {
      this.#failures.delete(call);
      return null;
    }
    const times = (this.#failures.get(call) ?? 0) + 1;
    this.#failures.set(call, times);
    if (times < MAX_SAME_FAILURES) return null;
    const mayBePolling = outcome.status !== 'refused' && times < MAX_POLLS && workspace.isRunning;
    if (mayBePolling && (await (await workspace.guest()).countJobs()) > 0) return null;
    return `The same call failed ${times} times with nothing changed: ${action} ${clip(subjectOf(payload), 120)}`;
  }
}
