import type { Command } from '../../shared/commands.ts';
import { Problem } from '../../shared/errors.ts';
import type { NetworkView } from '../../shared/session-view.ts';
import { HOST_CHOICES, hostQuestionLines } from '../present/network.ts';
import { hostDecisionOf } from '../run/decision.ts';
import type { Console } from './console.ts';

/** Puts held connections to the user, one at a time. */
export class HostPrompt {
  readonly #console: Console;
  #shown: { id: number; at: number } | null = null;

  constructor(console: Console) {
    this.#console = console;
  }

  get isOpen(): boolean {
    return this.#shown !== null;
  }

  update({ requests: [request] }: NetworkView): void {
    if (request?.id === this.#shown?.id) return;
    const { paint, columns } = this.#console;
    // A console that is not drawn on has no status area for the choices.
    if (request)
      this.#console.print('', ...hostQuestionLines(request, paint), ...(columns ? [] : [HOST_CHOICES]));
    this.#shown = request ? { id: request.id, at: performance.now() } : null;
  }

  /** Null when the line is no answer to an open question. */
  take(line: string): Command | null {
    const decision = hostDecisionOf(line);
    if (!this.#shown || !decision) return null;
    if ((this.#console.lineBeganAt ?? Infinity) < this.#shown.at)
      throw new Problem('waiting', 'That was typed before this question was shown. Answer again.');
    return { type: 'host', id: this.#shown.id, decision };
  }
}
