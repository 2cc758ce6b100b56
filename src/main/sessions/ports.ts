import { Problem } from '../../shared/errors.ts';
import { openPreview, type Preview } from '../sandbox/preview.ts';
import type { Trace } from '../trace/trace.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** The ports that listen in a session's sandbox, and the previews that the user has opened on them. */
export class Ports {
  readonly #trace: Trace;
  readonly #previews = new Map<number, Preview>();

  constructor(trace: Trace) {
    this.#trace = trace;
  }

  record(ports: number[]): void {
    if (ports.join() !== this.#trace.view.network.ports.map(({ port }) => port).join())
      this.#trace.append('ports.changed', { ports });
  }

  /** A preview outlives a restart of its server, so that the browser's tab keeps working. */
  async preview(port: number, workspace: Workspace): Promise<void> {
    if (!workspace.isRunning || !this.#trace.view.network.ports.some((open) => open.port === port)) {
      throw new Problem('usage', `Nothing listens on port ${port} in the sandbox.`);
    }
    const preview = this.#previews.get(port) ?? (await openPreview(port, () => workspace.dial(port)));
    this.#previews.set(port, preview);
    this.#trace.append('preview.opened', { port, url: preview.url });
  }

  close(): void {
    for (const preview of this.#previews.values()) preview.close();
    this.record([]);
  }
}
