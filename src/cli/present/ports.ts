import { listSome } from '../../shared/format.ts';
import { requestPreview } from '../../shared/preview.ts';
import type { NetworkView } from '../../shared/session-view.ts';
import type { Feed } from '../feed.ts';
import type { Paint } from '../output.ts';

const MAX_NAMED = 8;

/** Tells of each port once, so that a server which restarts at every edit is not news each time. */
export class PortNews {
  readonly #told = new Set<number>();
  readonly #howToPreview: (port: number) => string;

  constructor(howToPreview: (port: number) => string) {
    this.#howToPreview = howToPreview;
  }

  lines({ ports }: NetworkView, paint: Paint): string[] {
    const fresh = ports.map(({ port }) => port).filter((port) => !this.#told.has(port));
    for (const port of fresh) this.#told.add(port);
    if (fresh[0] === undefined) return [];
    const subject = `${fresh.length > 1 ? 'Ports' : 'Port'} ${listSome(fresh.map(String), MAX_NAMED)}`;
    return [
      paint(
        'cyan',
        `${subject} opened in the sandbox. ${this.#howToPreview(fresh[0])} gives an address for your browser.`,
      ),
    ];
  }
}

export const previewLine = async ({ api, id, view }: Feed, port: number): Promise<string> =>
  `Preview of port ${port}: ${await requestPreview(api, id, port, view.seq)}`;
