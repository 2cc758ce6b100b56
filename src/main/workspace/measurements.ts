import { type Change, sameEntry } from '../../shared/files.ts';
import type { Batch } from '../sandbox/change-receiver.ts';
import type { Guest } from '../sandbox/guest.ts';
import type { Trace } from '../trace/trace.ts';
import { checkpointOf } from './checkpoint.ts';

/** Records what the guest measures. What read-only steps change is kept out of the checkpoint, and put back. */
export class Measurements {
  readonly #trace: Trace;
  readonly #strayPaths = new Set<string>();
  #strayFolders: string[] = [];
  #distrustsBackground = false;

  constructor(trace: Trace) {
    this.#trace = trace;
  }

  record({ paths, steps, newFolders }: Batch): void {
    const { view } = this.#trace;
    const { files } = checkpointOf(this.#trace);
    if (steps.some((n) => view.steps[n - 1]?.outcome.status !== 'running')) {
      throw new Error('changes were credited to a step that is not running');
    }
    const readOnly = this.#distrustsBackground || steps.some((n) => view.steps[n - 1]?.readOnly);
    const kept: Change[] = [];
    const reverted: Change[] = [];
    for (const { path, after } of paths) {
      const before = files.get(path) ?? null;
      // With no recorded content there is nothing to put back, so such a change has to stand.
      const isStray = (readOnly || this.#strayPaths.has(path)) && before?.kind !== 'large';
      if (isStray) this.#strayPaths.add(path);
      if (!sameEntry(before, after)) (isStray ? reverted : kept).push({ path, before, after });
    }
    if (readOnly) this.#strayFolders.push(...newFolders);
    if (kept.length > 0) this.#trace.append('workspace.changed', { steps, changes: kept });
    if (reverted.length > 0) this.#trace.append('workspace.reverted', { steps, changes: reverted });
  }

  /** Measures a new container's volume, which may still hold the changes of a read-only step, or a sync, that was cut short. */
  async catchUp(guest: Guest): Promise<void> {
    const { events, view } = this.#trace;
    const last = events.findLast(
      ({ type, data }) =>
        ['sandbox.started', 'workspace.syncing', 'workspace.synced'].includes(type) ||
        (type === 'step.finished' && data.status === 'unknown' && view.steps[data.n - 1]?.readOnly),
    );
    this.#distrustsBackground = last?.type === 'step.finished' || last?.type === 'workspace.syncing';
    await guest.scan().finally(() => (this.#distrustsBackground = false));
    await this.putBack(guest);
  }

  get hasStrays(): boolean {
    return this.#strayPaths.size + this.#strayFolders.length > 0;
  }

  async putBack(guest: Guest): Promise<void> {
    if (!this.hasStrays) return;
    const { files } = checkpointOf(this.#trace);
    const paths = [...this.#strayPaths].map((path) => ({ path, after: files.get(path) ?? null }));
    const folders = this.#strayFolders;
    this.#strayPaths.clear();
    this.#strayFolders = [];
    await guest.restore(paths, folders);
  }
}
