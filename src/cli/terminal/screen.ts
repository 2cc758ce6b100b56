import type { Output } from '../output.ts';
import { fit, widthOf } from './cells.ts';

export interface Size {
  columns: number;
  rows: number;
}

export interface Frame {
  rows: string[];
  cursor: { row: number; column: number };
}

const mode = (number: number) => ({ on: `\x1b[?${number}h`, off: `\x1b[?${number}l` });
const [WRAPPING, CURSOR, SECOND_SCREEN, BRACKETED_PASTE] = [mode(7), mode(25), mode(1049), mode(2004)];
const ATOMIC_UPDATE = mode(2026);
const HOME = '\x1b[H';
const ERASE_LINE = '\x1b[2K';
// From the second cell, since tmux takes an erase from the top left corner as a page to keep.
const ERASE_DOWN = `\r${ERASE_LINE}\x1b[C\x1b[J\r`;
const up = (rows: number) => (rows > 0 ? `\x1b[${rows}A` : '');
const toColumn = (column: number) => `\x1b[${column + 1}G`;

const FRAME_MS = 16;

/** Printed lines scroll away as in any terminal. Below them, a few rows are redrawn in place. */
export class Screen {
  readonly #output: Output;
  readonly #frame: (size: Size) => Frame;
  #unwritten = '';
  #drawn: Frame | null = null;
  #lastDrawing = '';
  #fullScreen: ((size: Size) => string[]) | null = null;
  #isDue = false;
  #isOpen = false;

  constructor(output: Output, frame: (size: Size) => Frame) {
    this.#output = output;
    this.#frame = frame;
    output.stream.on('resize', () => {
      this.#lastDrawing = '';
      this.refresh();
    });
  }

  /** One column short, as terminals disagree on where the cursor is after a full row. */
  get size(): Size {
    const { columns, rows } = this.#output.stream;
    return { columns: Math.max(4, (columns || 80) - 1), rows: Math.max(2, rows || 24) };
  }

  open(): void {
    this.#isOpen = true;
    this.#output.write(BRACKETED_PASTE.on);
    this.refresh();
  }

  /** Leaves the terminal as a shell expects it, with all that was printed. */
  close(): void {
    if (!this.#isOpen) return;
    this.cover(null);
    this.#output.write(this.#erasure() + this.#unwritten + BRACKETED_PASTE.off + CURSOR.on);
    [this.#isOpen, this.#unwritten, this.#drawn, this.#lastDrawing] = [false, '', null, ''];
  }

  print(text: string): void {
    this.#unwritten += `${text}\n`;
    this.refresh();
  }

  clear(): void {
    this.#output.write(`${this.#erasure()}${HOME}\x1b[2J`);
    [this.#drawn, this.#lastDrawing] = [null, ''];
    this.refresh();
  }

  /** Shows a page on the terminal's second screen, until called with null. Printed lines wait meanwhile. */
  cover(page: ((size: Size) => string[]) | null): void {
    if (page) this.#output.write(this.#erasure() + SECOND_SCREEN.on);
    else if (this.#fullScreen) this.#output.write(SECOND_SCREEN.off);
    else return;
    [this.#fullScreen, this.#drawn, this.#lastDrawing] = [page, null, ''];
    this.refresh();
  }

  refresh(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    setTimeout(() => {
      this.#isDue = false;
      if (this.#isOpen) this.#draw();
    }, FRAME_MS);
  }

  #draw(): void {
    const { size } = this;
    const fitted = (rows: string[]) => rows.map((row) => fit(row, size.columns));
    // Should the window shrink before we hear of it, a row is cut rather than wrapped.
    const unwrapped = (text: string) => WRAPPING.off + text + WRAPPING.on;
    if (this.#fullScreen) {
      const rows = fitted(this.#fullScreen(size)).map((row) => ERASE_LINE + row);
      const drawing = HOME + unwrapped(rows.join('\n'));
      if (drawing !== this.#lastDrawing) this.#update(drawing);
      this.#lastDrawing = drawing;
      return;
    }
    const { rows: given, cursor } = this.#frame(size);
    const rows = fitted(given);
    const drawing = unwrapped(rows.join('\n')) + up(rows.length - 1 - cursor.row) + toColumn(cursor.column);
    if (drawing === this.#lastDrawing && !this.#unwritten) return;
    this.#update(this.#erasure() + this.#unwritten + drawing + CURSOR.on);
    [this.#unwritten, this.#drawn, this.#lastDrawing] = ['', { rows, cursor }, drawing];
  }

  #update(text: string): void {
    this.#output.write(ATOMIC_UPDATE.on + CURSOR.off + text + ATOMIC_UPDATE.off);
  }

  /** A terminal that was narrowed has folded the drawn rows, so there are more of them to climb. */
  #erasure(): string {
    if (!this.#drawn) return '';
    const { rows, cursor } = this.#drawn;
    const columns = this.size.columns + 1;
    const folded = rows.slice(0, cursor.row).map((row) => Math.max(1, Math.ceil(widthOf(row) / columns)));
    return up(folded.reduce((sum, count) => sum + count, Math.floor(cursor.column / columns))) + ERASE_DOWN;
  }
}
