import type { EventData, TraceEvent } from '../../shared/events.ts';
import {
  applyChanges,
  type Change,
  diffTrees,
  type Entry,
  isGitInternal,
  type Tree,
} from '../../shared/files.ts';
import type { Blobs } from '../trace/blobs.ts';
import type { Trace } from '../trace/trace.ts';

type ManifestRow = [path: string, kind: Entry['kind'], hash: string, size: number, mode: number];
export type Journal = EventData['apply.started'];

export function storeManifest(blobs: Blobs, tree: Tree): string {
  const rows = [...tree].map(([path, { kind, hash, size, mode }]): ManifestRow => [
    path,
    kind,
    hash,
    size,
    mode,
  ]);
  return blobs.put(Buffer.from(JSON.stringify(rows)));
}

function readManifest(blobs: Blobs, manifest: string): [string, Entry][] {
  const rows = JSON.parse(blobs.get(manifest).toString()) as ManifestRow[];
  return rows.map(([path, kind, hash, size, mode]) => [path, { kind, hash, size, mode }]);
}

export const checkpointOf = (trace: Trace): Checkpoint =>
  trace.projection('checkpoint', () => new Checkpoint(trace.store.blobs));

/** The workspace's files and their base, as the trace tells them. */
export class Checkpoint {
  copied = false;
  branch: string | null = null;
  readonly files: Tree = new Map();
  /** The last version of each path that both project and workspace descend from. */
  readonly base: Tree = new Map();
  /** The applies that can be undone, oldest first. */
  readonly applied: Journal[] = [];
  /** An apply or undo that has begun to write. */
  unfinished: Journal | null = null;

  readonly #blobs: Blobs;

  constructor(blobs: Blobs) {
    this.#blobs = blobs;
  }

  project({ type, data }: TraceEvent): void {
    switch (type) {
      case 'workspace.copied':
        this.copied = true;
        this.branch = data.branch;
        for (const [path, entry] of readManifest(this.#blobs, data.manifest)) {
          this.files.set(path, entry);
          if (!isGitInternal(path)) this.base.set(path, entry);
        }
        break;
      case 'workspace.changed':
        applyChanges(this.files, data.changes);
        break;
      case 'workspace.synced':
        applyChanges(this.files, data.changes);
        applyChanges(this.base, data.base);
        break;
      case 'apply.started':
        this.unfinished = data;
        break;
      case 'apply.finished':
        if (this.unfinished && !data.rolledBack) {
          applyChanges(this.base, this.unfinished.base);
          this.branch = this.unfinished.branch;
          if (this.unfinished.undo) this.applied.pop();
          else this.applied.push(this.unfinished);
        }
        this.unfinished = null;
        break;
      default:
    }
  }

  /** The agent's work that the project does not have yet. */
  unapplied(): Change[] {
    return diffTrees(this.base, this.files).filter(({ path }) => !isGitInternal(path));
  }
}
