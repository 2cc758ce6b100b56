import { createHash } from 'node:crypto';
import {
  closeSync,
  fchmodSync,
  lchownSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ancestorsOf, type Change, type Entry, invert, sameEntry } from '../../shared/files.ts';
import { type Blobs, type BlobWriter, sha256 } from '../trace/blobs.ts';
import { hasContent, ProjectFiles } from './project-files.ts';
import { inSlices } from './slices.ts';

const PARALLEL_SYNCS = 16;

function hasher(): BlobWriter {
  const hash = createHash('sha256');
  let size = 0;
  return {
    write(bytes) {
      hash.update(bytes);
      size += bytes.length;
    },
    finish: () => ({ hash: hash.digest('hex'), size }),
  };
}

/** The only code that writes to a project. Every path is checked again just before it is touched. */
export class ProjectWriter {
  readonly #root: string;
  readonly #blobs: Blobs;

  readonly #keptFolders: string[];

  /** Folders that deletions leave empty are removed, apart from `keptFolders`. */
  constructor(root: string, blobs: Blobs, keptFolders: string[] = []) {
    this.#keptFolders = keptFolders;
    this.#root = root;
    this.#blobs = blobs;
  }

  /** Throws at the first path that is not as `before` says. Call `rollBack` then. */
  async write(changes: Change[]): Promise<void> {
    await this.#perform(changes, ({ path, before }, found) => {
      if (!sameEntry(found, before)) throw new Error(`${path} changed while it was being applied`);
      return true;
    });
  }

  /** Takes back whatever part of `changes` was written. A file that the user has touched since stays. */
  async rollBack(changes: Change[]): Promise<void> {
    for (const { path } of changes) {
      if (!new ProjectFiles(this.#root).obstacle(path)) rmSync(this.#stagingPath(path), { force: true });
    }
    // After a power cut, a file that was written may be there but empty.
    await this.#perform(
      changes.map(invert),
      ({ before, after }, found) =>
        sameEntry(found, before) || (found?.size === 0 && !sameEntry(found, after)),
    );
  }

  async #perform(
    changes: Change[],
    allowed: (change: Change, found: Entry | null) => boolean,
  ): Promise<void> {
    const written: string[] = [];
    const perform = (change: Change) => {
      const files = new ProjectFiles(this.#root);
      const stat = files.stat(change.path);
      if (!allowed(change, hasContent(stat) ? files.entry(change.path, stat, hasher()) : null)) return;
      if (change.after) this.#put(files, change.path, change.after);
      else rmSync(join(this.#root, change.path), { force: true });
      if (change.after?.kind === 'file') written.push(change.path);
    };
    // Deletions first: a file may be taking a folder's place, or a folder a file's.
    const deletions = changes.filter(({ after }) => !after);
    await inSlices(deletions, perform);
    const needed = new Set([
      ...this.#keptFolders,
      ...changes.flatMap(({ path, after }) => (after ? ancestorsOf(path) : [])),
    ]);
    this.#prune(deletions.flatMap(({ path }) => ancestorsOf(path)).filter((folder) => !needed.has(folder)));
    await inSlices(
      changes.filter(({ after }) => after),
      perform,
    );
    await this.#flush(written);
  }

  #stagingPath(path: string): string {
    return join(dirname(join(this.#root, path)), `.caisson-${sha256(path).slice(0, 16)}.tmp`);
  }

  #put(files: ProjectFiles, path: string, entry: Entry): void {
    const obstacle = files.obstacle(path);
    if (obstacle?.stat) throw new Error(`${obstacle.path} is not a folder`);
    const [target, staged] = [join(this.#root, path), this.#stagingPath(path)];
    mkdirSync(dirname(target), { recursive: true });
    if (entry.kind === 'link') symlinkSync(this.#blobs.get(entry.hash), staged);
    else {
      const fd = openSync(staged, 'wx', 0o600);
      try {
        for (const part of this.#blobs.parts(entry.hash)) writeFileSync(fd, part);
        fchmodSync(fd, entry.mode);
      } finally {
        closeSync(fd);
      }
    }
    const present = files.stat(path);
    // Root, working on someone else's project, must not take its files over.
    if (process.getuid?.() === 0) {
      const { uid, gid } = present ?? lstatSync(this.#root);
      const made = obstacle ? ancestorsOf(path).slice(obstacle.path.split('/').length - 1) : [];
      for (const owned of [staged, ...made.map((folder) => join(this.#root, folder))])
        lchownSync(owned, uid, gid);
    }
    if (present?.isDirectory()) {
      const inner = readdirSync(target, { recursive: true, encoding: 'utf8' });
      this.#prune([path, ...inner.map((name) => `${path}/${name}`)]);
    }
    // Renaming replaces a link or a hard link, where writing would go through it.
    renameSync(staged, target);
  }

  #prune(folders: string[]): void {
    for (const folder of [...new Set(folders)].sort().reverse()) {
      const full = join(this.#root, folder);
      if (new ProjectFiles(this.#root).stat(folder)?.isDirectory() && readdirSync(full).length === 0)
        rmdirSync(full);
    }
  }

  /** The files must be on the disk before the journal says that they are. */
  async #flush(paths: string[]): Promise<void> {
    const queue = paths.values();
    const worker = async () => {
      for (const path of queue) {
        const file = await open(join(this.#root, path), process.platform === 'win32' ? 'r+' : 'r').catch(
          () => null,
        );
        try {
          await file?.sync();
        } finally {
          await file?.close();
        }
      }
    };
    await Promise.all(Array.from({ length: PARALLEL_SYNCS }, worker));
  }
}
