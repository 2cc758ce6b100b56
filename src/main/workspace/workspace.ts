import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { Problem } from '../../shared/errors.ts';
import type { EventData } from '../../shared/events.ts';
import { ancestorsOf, type Tree } from '../../shared/files.ts';
import { LIST_CHUNK_ITEMS } from '../../shared/guest-protocol.ts';
import type { Guest } from '../sandbox/guest.ts';
import type { Readied, Sandboxes } from '../sandbox/sandboxes.ts';
import { probeToolchain } from '../sandbox/toolchain.ts';
import type { Trace } from '../trace/trace.ts';
import { type Checkpoint, checkpointOf, storeManifest } from './checkpoint.ts';
import { GitFailure } from './git.ts';
import { copyHistory } from './history.ts';
import { matcherOf } from './ignore-rules.ts';
import { type Listing, listProject } from './listing.ts';
import { Measurements } from './measurements.ts';
import { isFolder } from './project-files.ts';
import { type SecretPolicy, Snapshotter } from './snapshot.ts';
import { planSync, userEdits } from './sync.ts';

const RECORDED_LEFT_OUT = 1000;

export interface WorkspaceHooks {
  keys(): string[];
  onProgress(text: string | null): void;
}

/** A session's private copy of its project, and the sandbox that holds it. */
export class Workspace {
  readonly #trace: Trace;
  readonly #sandboxes: Sandboxes;
  readonly #hooks: WorkspaceHooks;
  readonly #checkpoint: Checkpoint;
  readonly #measurements: Measurements;
  readonly #snapshotter: Snapshotter;
  readonly #closing = new AbortController();
  #readied: Promise<Readied> | null = null;
  #booted: Promise<Guest> | null = null;
  #current: Guest | null = null;

  constructor(trace: Trace, project: string, sandboxes: Sandboxes, hooks: WorkspaceHooks) {
    this.#trace = trace;
    this.#sandboxes = sandboxes;
    this.#hooks = hooks;
    this.#checkpoint = checkpointOf(trace);
    this.#measurements = new Measurements(trace);
    this.#snapshotter = new Snapshotter(project, trace.store);
  }

  /** Starts the sandbox and, the first time, the copy. Both go on while the first model call runs. */
  async open(): Promise<Listing> {
    const listing = this.#list();
    void this.#ensureGuest(listing).catch(() => {});
    await Promise.all([listing, this.#readied]);
    return listing;
  }

  /** The guest, with the checkpoint in its workspace. One that was lost is replaced. */
  guest(): Promise<Guest> {
    return this.#ensureGuest();
  }

  #ensureGuest(listing?: Promise<Listing>): Promise<Guest> {
    if (this.#booted && !this.#current?.lost) return this.#booted;
    const booted = (this.#booted = this.#boot(listing));
    booted.catch(() => {
      if (this.#booted === booted) this.#booted = null;
    });
    return booted;
  }

  async #boot(listing?: Promise<Listing>): Promise<Guest> {
    const { signal } = this.#closing;
    const lost = this.#current;
    this.#current = null;
    const readying = (this.#readied = this.#sandboxes.prepare(
      (line) => this.#hooks.onProgress(line),
      signal,
    ));
    const isFirst = !this.#checkpoint.copied;
    const starting = readying.then(async (readied) => {
      this.#hooks.onProgress('Starting the sandbox');
      await lost?.discard();
      signal.throwIfAborted();
      const { id, store } = this.#trace;
      return this.#sandboxes.start(id, readied, !isFirst, store.blobs, (batch) =>
        this.#measurements.record(batch),
      );
    });
    const [started, copied] = await Promise.allSettled([
      starting,
      isFirst && this.#copy(listing ?? this.#list(), readying),
    ]);
    try {
      if (started.status === 'rejected') throw started.reason;
      if (copied.status === 'rejected') throw copied.reason;
      signal.throwIfAborted();
      await this.#fill(started.value);
      signal.throwIfAborted();
      return (this.#current = started.value);
    } catch (error) {
      if (started.status === 'fulfilled') started.value.close();
      throw error;
    } finally {
      this.#hooks.onProgress(null);
    }
  }

  async #list(): Promise<Listing> {
    const { project, include } = this.#trace.view;
    if (!isFolder(project)) throw new Problem('failed', `The project folder ${project} is gone.`);
    return listProject(project, include, this.#trace.store.home);
  }

  #secretPolicy(): SecretPolicy {
    return { isIncluded: matcherOf(this.#trace.view.include), keys: this.#hooks.keys() };
  }

  async #copy(listing: Promise<Listing>, readying: Promise<Readied>): Promise<void> {
    const [{ files, leftOut: byName, branch }] = await Promise.all([listing, readying]);
    // The first model request is about to leave, and should not wait behind this.
    await yieldToEvents();
    const policy = this.#secretPolicy();
    const { tree, leftOut: byContent } = await this.#snapshotter.take(files, policy, this.#closing.signal);
    const leftOut = [...byContent, ...byName];
    const { store, view } = this.#trace;
    const history = await copyHistory(
      {
        project: view.project,
        branch,
        secrets: new Set(leftOut.filter(({ reason }) => reason === 'secret').map(({ path }) => path)),
        absent: leftOut.map(({ path }) => path),
        isIncluded: policy.isIncluded,
      },
      store,
    ).catch((error: unknown): Tree => {
      if (!(error instanceof GitFailure)) throw error;
      this.#trace.append('notice', {
        text: `The git history was left out of the workspace: ${error.message}`,
      });
      return new Map();
    });
    this.#closing.signal.throwIfAborted();
    this.#trace.append('workspace.copied', {
      manifest: storeManifest(store.blobs, new Map([...tree, ...history])),
      files: tree.size,
      leftOut: leftOut.slice(0, RECORDED_LEFT_OUT),
      branch,
    });
  }

  /** A new volume is filled from the checkpoint. An old one is compared with it. */
  async #fill(guest: Guest): Promise<void> {
    const paths = [...this.#checkpoint.files].map(([path, after]) => ({ path, after }));
    const populated = await guest.isPopulated();
    const adopted = populated ? paths : paths.filter(({ after }) => after.kind === 'large');
    if (adopted.length > 0) await guest.adopt(adopted);
    if (!populated) await guest.restore(paths.filter(({ after }) => after.kind !== 'large'));

    const last = this.#trace.view.steps.findLast(
      ({ outcome }) => !['running', 'refused'].includes(outcome.status),
    );
    this.#measurements.distrustBackground = last?.readOnly === true && last.outcome.status === 'unknown';
    await guest.scan().finally(() => (this.#measurements.distrustBackground = false));
    await this.#measurements.putBack(guest);
  }

  /** What the sandbox has installed. It is remembered for each image, so that a run need not wait for it. */
  async toolchain(): Promise<string> {
    const { store } = this.#trace;
    const key = `toolchain ${(await this.#readied)?.image.id}`;
    const known = store.fact(key);
    if (known !== undefined) return known;
    const found = await probeToolchain(await this.guest());
    if (found) store.remember(key, found);
    return found;
  }

  /** Brings the user's edits into the workspace. Null when there is nothing to tell. */
  async sync(listing: Listing, signal: AbortSignal): Promise<EventData['workspace.synced'] | null> {
    const { copied, base, branch } = this.#checkpoint;
    if (!copied) return null;
    if (listing.branch !== branch) {
      const [from, to] = [branch, listing.branch].map((name) => name ?? 'no branch');
      const text = `The project went from ${from} to ${to}, so your edits were not brought in. Switch back, or start a new session.`;
      this.#trace.append('notice', { text });
      return null;
    }
    const paths = new Set([...listing.files, ...base.keys()]);
    const edits = userEdits(base, await this.#snapshotter.take(paths, this.#secretPolicy(), signal));
    if (edits.length === 0) return null;

    const guest = await this.guest();
    await guest.scan();
    signal.throwIfAborted();
    const sync = planSync(this.#trace.store.blobs, this.#checkpoint, edits);
    const emptied = new Set(sync.changes.flatMap(({ path, after }) => (after ? [] : ancestorsOf(path))));
    // Files first. After a crash in between they show as the user's own edits made twice, which merges
    // cleanly; the other way round, the old files would show as the agent undoing those edits.
    await guest.restore(sync.changes, [...emptied].slice(0, LIST_CHUNK_ITEMS));
    return this.#trace.append('workspace.synced', sync);
  }

  /** Undoes what read-only steps changed. */
  async putBack(): Promise<void> {
    if (this.#measurements.hasStrays) await this.#measurements.putBack(await this.guest());
  }

  /** Finds what events can miss, so that a turn ends on a true checkpoint. */
  async settle(): Promise<void> {
    await (await this.guest()).scan();
    await this.putBack();
  }

  get isRunning(): boolean {
    return this.#current !== null && !this.#current.lost;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    (await this.#booted?.catch(() => null))?.close();
  }
}
