import { type FSWatcher, openSync, readFileSync, watch, writeSync } from 'node:fs';
import { WORKSPACE } from '../shared/guest-protocol.ts';
import { evenIfDenied } from './rights.ts';
import { unlessVanished } from './vanished.ts';

/** The barrier's own event is lost when the kernel's queue is full. */
const BARRIER_WAIT_MS = 250;

export const inWorkspace = (path: string): string => (path ? `${WORKSPACE}/${path}` : WORKSPACE);
export const childOf = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

/** Gathers the paths that the kernel says were touched. */
export class Watcher {
  /** Some folder could not be watched, so only full scans tell the truth. */
  blind = false;
  #touched = new Set<string>();
  #events = 0;
  #onBarrier = () => {};
  readonly #barrier: number;
  /** The queue overflows without a word, so this many events may mean that some were lost. */
  readonly #burst = Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'latin1')) / 2;

  constructor(barrierFile: string) {
    this.#barrier = openSync(barrierFile, 'w');
    try {
      watch(barrierFile, () => this.#onBarrier());
    } catch {
      this.blind = true;
    }
  }

  watch(folder: string): FSWatcher | null {
    const onEvent = (_: string, name: string | null) => {
      if (++this.#events < this.#burst && name) this.#touched.add(childOf(folder, name));
    };
    try {
      return unlessVanished(() =>
        evenIfDenied(() => watch(inWorkspace(folder), onEvent).on('error', () => {})),
      );
    } catch {
      this.blind = true;
      return null;
    }
  }

  /** All paths touched before this call, or null when some may have been missed. */
  async collect(): Promise<Set<string> | null> {
    // All watches share one queue, so our own event arrives after every earlier one.
    const passed =
      this.blind ||
      (await new Promise<boolean>((resolve) => {
        const timer = setTimeout(resolve, BARRIER_WAIT_MS, false);
        this.#onBarrier = () => {
          clearTimeout(timer);
          resolve(true);
        };
        writeSync(this.#barrier, '.', 0);
      }));
    const touched = passed && this.#events < this.#burst ? this.#touched : null;
    this.#touched = new Set();
    this.#events = 0;
    return touched;
  }
}
