import type { Api } from '../../shared/contract.ts';
import { describeStatus, subjectOf } from '../../shared/format.ts';
import type { Step } from '../../shared/session-view.ts';
import type { Paint } from '../output.ts';
import { sessionLines } from '../present/session.ts';
import { auditLines, stepTitle } from '../present/steps.ts';
import { glimpse } from '../present/text.ts';
import { table, wrap } from '../terminal/cells.ts';
import type { Key } from '../terminal/keyboard.ts';
import type { Size } from '../terminal/screen.ts';
import type { Viewer } from './console.ts';

/** A list whose lines open, or a text that scrolls. */
interface Pane {
  title: string;
  lines: string[];
  /** The chosen line of a list, or the top row of a text. */
  at: number;
  open?: (index: number) => Promise<Pane | undefined>;
  wrapped?: { columns: number; rows: string[] };
}

const KEYS = '↑↓ move · Enter opens · ← back · q closes';
const FRAME_ROWS = 2;

/** Sessions, their steps, and each step in full. It only reads. */
export class TraceViewer implements Viewer {
  readonly #api: Api;
  readonly #paint: Paint;
  readonly #panes: Pane[] = [];
  #height = 1;

  constructor(api: Api, paint: Paint) {
    this.#api = api;
    this.#paint = paint;
  }

  /** Starts at the list of sessions, or with `id` at that session's steps. */
  async load(id?: string): Promise<this> {
    const sessions = await this.#api.sessions.list({});
    this.#panes.push({
      title: 'Sessions',
      lines: sessionLines(sessions, this.#paint),
      at: Math.max(
        0,
        sessions.findIndex(({ sessionId }) => sessionId === id),
      ),
      open: async (index) => sessions[index] && this.#stepsPane(sessions[index].sessionId),
    });
    if (id) this.#panes.push(await this.#stepsPane(id));
    return this;
  }

  rows({ columns, rows }: Size): string[] {
    const pane = this.#panes.at(-1);
    const height = (this.#height = Math.max(1, rows - FRAME_ROWS));
    const body = !pane ? [] : pane.open ? this.#listRows(pane) : this.#textRows(pane, columns);
    return [
      this.#paint('bold', `Trace (read-only): ${this.#panes.map(({ title }) => title).join(' › ')}`),
      ...Array.from({ length: height }, (_, at) => body[at] ?? ''),
      this.#paint('dim', KEYS),
    ];
  }

  async press({ name, text }: Key): Promise<boolean> {
    const [pane, key] = [this.#panes.at(-1), name === 'text' ? text : name];
    if (!pane || ['q', 'ctrl+c', 'ctrl+d'].includes(key)) return false;
    if (['left', 'escape', 'backspace', 'h'].includes(key)) this.#panes.pop();
    else if (['enter', 'right', 'l'].includes(key)) {
      const opened = await pane.open?.(pane.at);
      if (opened) this.#panes.push(opened);
    } else {
      const last = pane.open ? pane.lines.length - 1 : Infinity;
      pane.at = Math.max(0, Math.min(last, pane.at + this.#distanceOf(key)));
    }
    return this.#panes.length > 0;
  }

  #distanceOf(key: string): number {
    const [page, all] = [this.#height, Number.MAX_SAFE_INTEGER];
    const distances = {
      up: -1,
      k: -1,
      down: 1,
      j: 1,
      pageup: -page,
      pagedown: page,
      ' ': page,
      home: -all,
      g: -all,
      end: all,
      G: all,
    };
    return new Map(Object.entries(distances)).get(key) ?? 0;
  }

  #listRows({ lines, at }: Pane): string[] {
    if (lines.length === 0) return ['  Nothing is recorded here yet.'];
    const top = at - (at % this.#height);
    return lines
      .slice(top, top + this.#height)
      .map((line, index) =>
        top + index === at ? `${this.#paint(['cyan', 'bold'], '▸')} ${line}` : `  ${line}`,
      );
  }

  #textRows(pane: Pane, columns: number): string[] {
    if (pane.wrapped?.columns !== columns)
      pane.wrapped = { columns, rows: pane.lines.flatMap((line) => wrap(line, columns)) };
    pane.at = Math.max(0, Math.min(pane.at, pane.wrapped.rows.length - this.#height));
    return pane.wrapped.rows.slice(pane.at, pane.at + this.#height);
  }

  async #stepsPane(id: string): Promise<Pane> {
    const steps = await this.#api.steps.list({ id });
    const rowOf = ({ n, action, payload, outcome }: Step) => [
      String(n),
      glimpse(action, 20),
      this.#paint(outcome.status === 'ok' ? 'green' : 'red', describeStatus(outcome)),
      glimpse(subjectOf(payload)),
    ];
    const open = async (index: number) => {
      const step = steps[index];
      return step && { title: stepTitle(step), lines: await auditLines(this.#api, step, this.#paint), at: 0 };
    };
    return { title: id, lines: table(steps.map(rowOf)), at: 0, open };
  }
}
