import type { PlanState } from '../../shared/plan.ts';
import type { Page } from './page.ts';
import { planLines } from './plan.ts';
import type { Voice } from './presenter.ts';
import { isFence, proseRows } from './prose.ts';

/** More of an unfinished line than this does not fit on a screen. */
const DRAFT_CHARS = 4000;

/** Prints a reply as it comes, a line at a time. The unfinished line is the draft. */
export class StreamingVoice implements Voice {
  readonly #page: Page;
  #heard = '';
  #unprinted = '';
  #hasPrinted = false;
  #isInCode = false;

  constructor(page: Page) {
    this.#page = page;
  }

  draftRows(): string[] {
    const draft = this.#unprinted.slice(-DRAFT_CHARS).replace(/\r$/, '');
    return draft.trim() ? proseRows(draft, this.#isInCode, this.#page) : [];
  }

  delta(text: string): void {
    this.#heard += text;
    this.#unprinted += text;
    if (!text.includes('\n')) return;
    const lines = this.#unprinted.split(/\r?\n/);
    this.#unprinted = lines.pop() ?? '';
    for (const line of lines) this.#print(line);
  }

  reply(text: string): void {
    // Deltas are missed when another process runs the session, or when it is joined in mid-reply.
    if (!text.startsWith(this.#heard)) this.settle();
    this.delta(text.slice(this.#heard.length));
    this.settle();
  }

  plan(plan: PlanState): void {
    this.#page.print('', ...planLines(plan, this.#page));
  }

  settle(): void {
    if (this.#unprinted.trim()) this.#print(this.#unprinted);
    [this.#heard, this.#unprinted, this.#hasPrinted, this.#isInCode] = ['', '', false, false];
  }

  #print(line: string): void {
    this.#hasPrinted ||= line.trim() !== '';
    if (this.#hasPrinted) this.#page.print(proseRows(line, this.#isInCode, this.#page).join('\n'));
    if (isFence(line)) this.#isInCode = !this.#isInCode;
  }
}
