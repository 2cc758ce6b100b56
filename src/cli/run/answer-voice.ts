import type { PlanState } from '../../shared/plan.ts';
import { inert } from '../../shared/terminal-text.ts';
import { type Output, stderr } from '../output.ts';
import { planLines } from '../present/plan.ts';
import type { Voice } from '../present/presenter.ts';

/** Holds back what may be the run's result until it is known whether it is, so that it is printed once. */
export class AnswerVoice implements Voice {
  readonly #results: Output;
  #held: ((output: Output) => void) | null = null;

  constructor(results: Output) {
    this.#results = results;
  }

  /** Only whole replies can be told apart from the answer. */
  delta(): void {}

  reply(text: string, mayBeAnswer: boolean): void {
    if (!text.trim()) return;
    this.#held = (output) =>
      output.print(
        inert(text)
          .replace(/^\s*\n/, '')
          .trimEnd(),
      );
    if (!mayBeAnswer) this.settle('superseded');
  }

  plan(plan: PlanState): void {
    this.#held = (output) => output.print(...planLines(plan, output));
  }

  settle(outcome: 'superseded' | 'answered'): void {
    this.#held?.(outcome === 'answered' ? this.#results : stderr);
    this.#held = null;
  }
}
