import type { PlanState } from '../../shared/plan.ts';
import { inert } from '../../shared/terminal-text.ts';
import { planLines } from './plan.ts';
import type { Page, Voice } from './presenter.ts';

/** Prints a reply as it comes, a line at a time. The unfinished line is the `draft`. */
export class StreamingVoice implements Voice {
  readonly #page: Page;
  #heard = '';
  #unprinted = '';

  constructor(page: Page) {
    this.#page = page;
  }

  get draft(): string {
    return this.#unprinted;
  }

  delta(text: string): void {
    const isStart = this.#heard.trim() === '';
    this.#heard += text;
    this.#unprinted = isStart ? this.#heard.replace(/^\s*\n/, '') : this.#unprinted + text;
    const end = this.#unprinted.lastIndexOf('\n') + 1;
    if (end === 0) return;
    this.#page.print(inert(this.#unprinted.slice(0, end)).slice(0, -1));
    this.#unprinted = this.#unprinted.slice(end);
  }

  reply(text: string): void {
    // Deltas are missed when another process runs the session, or when it is joined in mid-reply.
    if (!text.startsWith(this.#heard)) this.settle();
    this.delta(text.slice(this.#heard.length));
    this.settle();
  }

  plan(plan: PlanState): void {
    this.#page.print('', ...planLines(plan, this.#page.paint), '');
  }

  settle(): void {
    if (this.#unprinted.trim()) this.#page.print(inert(this.#unprinted));
    [this.#heard, this.#unprinted] = ['', ''];
  }
}
