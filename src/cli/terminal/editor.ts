import { graphemesOf } from './cells.ts';
import type { Key } from './keyboard.ts';

/** No grapheme that a person types is longer, so a long paste need not be segmented whole. */
const GRAPHEME_CHARS = 64;
const WORD_CHARS = 1000;

/** Text of one or more lines, edited with readline's keys. */
export class Editor {
  /** The text on each side of the cursor. */
  before = '';
  after = '';
  readonly #history: readonly string[];
  /** How far back in the history the text is from, and what was being written before that. */
  #recalled = 0;
  #unsent = '';
  #killed = '';

  constructor(history: readonly string[] = []) {
    this.#history = history;
  }

  get text(): string {
    return this.before + this.after;
  }

  take(): string {
    const { text } = this;
    [this.before, this.after, this.#recalled] = ['', '', 0];
    return text;
  }

  press({ name, text }: Key): void {
    switch (name) {
      case 'text':
        return this.#insert(text);
      case 'alt+enter':
        return this.#insert('\n');
      case 'ctrl+y':
        return this.#insert(this.#killed);
      case 'left':
      case 'ctrl+b':
        return this.#move(-this.#graphemeBefore);
      case 'right':
      case 'ctrl+f':
        return this.#move(this.#graphemeAfter);
      case 'ctrl+left':
      case 'alt+left':
      case 'alt+b':
        return this.#move(-this.#wordBefore);
      case 'ctrl+right':
      case 'alt+right':
      case 'alt+f':
        return this.#move(this.#wordAfter);
      case 'home':
      case 'ctrl+a':
        return this.#move(-this.#lineBefore);
      case 'end':
      case 'ctrl+e':
        return this.#move(this.#lineAfter);
      case 'up':
      case 'ctrl+p':
        return this.before.includes('\n') ? this.#changeLine(-1) : this.#recall(1);
      case 'down':
      case 'ctrl+n':
        return this.after.includes('\n') ? this.#changeLine(1) : this.#recall(-1);
      case 'backspace':
        return void this.#remove(-this.#graphemeBefore);
      case 'delete':
      case 'ctrl+d':
        return void this.#remove(this.#graphemeAfter);
      case 'ctrl+w':
      case 'alt+backspace':
        return this.#kill(-this.#wordBefore);
      case 'alt+d':
        return this.#kill(this.#wordAfter);
      case 'ctrl+u':
        return this.#kill(-(this.#lineBefore || this.#graphemeBefore));
      case 'ctrl+k':
        return this.#kill(this.#lineAfter || this.#graphemeAfter);
      default:
    }
  }

  get #graphemeBefore(): number {
    return graphemesOf(this.before.slice(-GRAPHEME_CHARS)).at(-1)?.length ?? 0;
  }

  get #graphemeAfter(): number {
    return graphemesOf(this.after.slice(0, GRAPHEME_CHARS))[0]?.length ?? 0;
  }

  get #wordBefore(): number {
    return /\S*\s*$/.exec(this.before.slice(-WORD_CHARS))?.[0].length ?? 0;
  }

  get #wordAfter(): number {
    return /^\s*\S*/.exec(this.after)?.[0].length ?? 0;
  }

  get #lineBefore(): number {
    return this.before.length - this.before.lastIndexOf('\n') - 1;
  }

  get #lineAfter(): number {
    return `${this.after}\n`.indexOf('\n');
  }

  #insert(text: string): void {
    this.before += text;
  }

  #move(offset: number): void {
    const [{ text }, at] = [this, this.before.length + offset];
    [this.before, this.after] = [text.slice(0, at), text.slice(at)];
  }

  #remove(offset: number): string {
    if (offset < 0) this.#move(offset);
    const removed = this.after.slice(0, Math.abs(offset));
    this.after = this.after.slice(removed.length);
    return removed;
  }

  #kill(offset: number): void {
    this.#killed = this.#remove(offset) || this.#killed;
  }

  #changeLine(direction: 1 | -1): void {
    const column = graphemesOf(this.before.slice(this.before.length - this.#lineBefore)).length;
    this.#move(direction === 1 ? this.#lineAfter + 1 : -this.#lineBefore - 1);
    this.#move(-this.#lineBefore);
    this.#move(graphemesOf(this.after.slice(0, this.#lineAfter)).slice(0, column).join('').length);
  }

  #recall(steps: 1 | -1): void {
    const recalled = this.#recalled + steps;
    if (recalled < 0 || recalled > this.#history.length) return;
    if (this.#recalled === 0) this.#unsent = this.text;
    this.#recalled = recalled;
    [this.before, this.after] = [recalled === 0 ? this.#unsent : (this.#history.at(-recalled) ?? ''), ''];
  }
}
