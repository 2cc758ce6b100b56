import { setImmediate as yieldToEvents } from 'node:timers/promises';

/** Short enough that Stop, a live terminal and other writers to the database do not notice. */
const SLICE_MS = 12;

/** Works through a long list in slices, each wrapped in `batch`, and lets other work run in between. */
export async function inSlices<Item>(
  items: Iterable<Item>,
  work: (item: Item) => void,
  batch: (slice: () => boolean) => boolean = (slice) => slice(),
): Promise<void> {
  const iterator = items[Symbol.iterator]();
  const slice = () => {
    for (const end = performance.now() + SLICE_MS; performance.now() < end;) {
      const next = iterator.next();
      if (next.done) return false;
      work(next.value);
    }
    return true;
  };
  while (batch(slice)) await yieldToEvents();
}
