import type { Command } from '../../shared/commands.ts';
import { Problem } from '../../shared/errors.ts';
import type { EventData, Question } from '../../shared/events.ts';

/** Numbers pick options; anything else is the user's own answer. */
function answerTo({ options, multiple }: Question, reply: string): string[] {
  if (!/^\s*\d+([\s,]+\d+)*\s*$/.test(reply) || options.includes(reply.trim())) return [reply.trim()];
  const picks = [...new Set(reply.match(/\d+/g))].map((number) => options[Number(number) - 1]);
  if (picks.length > 1 && !multiple) throw new Problem('usage', 'Pick one option, or answer in words.');
  return picks.every((pick) => pick !== undefined) ? picks : [reply.trim()];
}

/** Puts a step's questions to the user one at a time. */
export class Questionnaire {
  readonly #asked: EventData['question.asked'];
  readonly #answers: string[][] = [];

  constructor(asked: EventData['question.asked']) {
    this.#asked = asked;
  }

  get current(): Question | undefined {
    return this.#asked.questions[this.#answers.length];
  }

  get hint(): string {
    const total = this.#asked.questions.length;
    const place = total > 1 ? `Question ${Math.min(total, this.#answers.length + 1)} of ${total}. ` : '';
    return `${place}Type ${this.current?.multiple ? 'one or more numbers' : 'a number'}, or your own answer.`;
  }

  /** The command to send, once every question has its answer. */
  take(reply: string): Command | null {
    if (this.current) this.#answers.push(answerTo(this.current, reply));
    return this.current ? null : { type: 'answer', step: this.#asked.step, answers: this.#answers };
  }
}
