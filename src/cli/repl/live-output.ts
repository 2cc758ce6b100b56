import { setTimeout as sleep } from 'node:timers/promises';
import { clip } from '../../shared/format.ts';
import { inert, plainText } from '../../shared/terminal-text.ts';
import type { Feed } from '../feed.ts';
import { outputOf } from '../step-output.ts';

/** Most steps end sooner, and their output would only flicker. */
const START_MS = 200;
/** Between pages, so that a flood does not take the processor from the run. */
const PAUSE_MS = 40;
const KEPT_CHARS = 16 * 1024;
const SHOWN_LINES = 5;
const LINE_CHARS = 500;

/** The last lines that a running step has written. */
export class LiveOutput {
  lines: string[] = [];
  readonly #ending = new AbortController();

  constructor({ api, id }: Feed, n: number) {
    const { signal } = this.#ending;
    const follow = async () => {
      await sleep(START_MS, undefined, { signal });
      const decoder = new TextDecoder();
      let tail = '';
      for await (const bytes of outputOf(api, { id, n, follow: true }, signal)) {
        tail = (tail + decoder.decode(bytes, { stream: true })).slice(-KEPT_CHARS);
        const lines = plainText(tail)
          .split('\n')
          .filter((line) => line.trim());
        this.lines = lines.slice(-SHOWN_LINES).map((line) => inert(clip(line, LINE_CHARS)));
        await sleep(PAUSE_MS, undefined, { signal });
      }
    };
    // This is only a glimpse: the step's result, and any failure of the session, arrive through the feed.
    follow().catch(() => {});
  }

  end(): void {
    this.#ending.abort();
  }
}
