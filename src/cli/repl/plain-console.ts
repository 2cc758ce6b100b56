import { createInterface } from 'node:readline';
import { isatty } from 'node:tty';
import { Problem } from '../../shared/errors.ts';
import { inert } from '../../shared/terminal-text.ts';
import { stderr, stdout } from '../output.ts';
import type { Console, Surround } from './console.ts';

/** Lines in and lines out, for pipes and for terminals that cannot be drawn on. */
export class PlainConsole implements Console {
  readonly paint = stdout.paint;
  lineBeganAt: number | undefined;
  /** When each unread line came from a terminal, which hands over only whole ones. */
  readonly #arrivals: number[] = [];
  readonly #surround: Surround;
  readonly #input = createInterface({ input: process.stdin, terminal: false, crlfDelay: Infinity });
  readonly #lines = this.#input[Symbol.asyncIterator]();
  #hasEnded = false;

  constructor(surround: Surround) {
    this.#surround = surround;
    if (isatty(0)) this.#input.on('line', () => this.#arrivals.push(performance.now()));
  }

  print(...lines: string[]): void {
    stdout.print(...lines);
  }

  complain(text: string): void {
    stderr.print(stderr.paint('red', inert(text)));
  }

  read(): Promise<string | null> {
    return this.#next(this.#surround.prompt());
  }

  ask(question: string, options?: { secret: boolean }): Promise<string | null> {
    if (options?.secret && isatty(0))
      throw new Problem('usage', 'What you type cannot be hidden here. Use a full terminal, or pipe it in.');
    return this.#next(question);
  }

  refresh(): void {}

  endInput(): void {
    this.#hasEnded = true;
    this.#input.close();
  }

  close(): void {
    this.endInput();
  }

  async #next(prompt: string): Promise<string | null> {
    if (isatty(0)) stderr.write(prompt);
    const line = await this.#lines.next();
    this.lineBeganAt = this.#arrivals.shift();
    return line.done || this.#hasEnded ? null : line.value;
  }
}
