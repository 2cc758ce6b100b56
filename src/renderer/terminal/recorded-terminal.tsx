import { useCallback, useState } from 'react';
import { formatBytes } from '../../shared/format.ts';
import { api } from '../api/connection.ts';
import { useSubscription } from '../api/use-subscription.ts';
import { Failure } from '../ui/notice.tsx';
import { bytesOf, RESET } from './screen.ts';
import { useScreen } from './use-screen.tsx';

const PART_BYTES = 64 * 1024;

/** Holds a whole part, even of empty lines. */
const SCROLLBACK = PART_BYTES / 2;

/** A finished step's output. Every byte can be reached, a part at a time. */
export function RecordedTerminal({ id, n, bytes }: { id: string; n: number; bytes: number }) {
  const [screen, element] = useScreen(SCROLLBACK, bytes > 1000 ? 'h-72' : 'h-32');
  const [part, setPart] = useState(1);
  const parts = Math.ceil(bytes / PART_BYTES);
  const show = useCallback(
    async (signal: AbortSignal) => {
      if (!screen) return;
      await screen.draw(RESET);
      const end = Math.min(bytes, part * PART_BYTES);
      for (let from = (part - 1) * PART_BYTES, done = false; from < end && !done;) {
        const page = await api.steps.output({ id, n, from, follow: false }, { signal });
        signal.throwIfAborted();
        await screen.draw(bytesOf(page.base64).subarray(0, end - from));
        [from, done] = [page.next, page.done];
      }
    },
    [screen, id, n, bytes, part],
  );
  const { error } = useSubscription(show);
  return (
    <>
      <Failure error={error} />
      {element}
      {parts > 1 && (
        <label className="flex items-center gap-2 text-xs text-soft">
          Part
          <input
            type="number"
            min={1}
            max={parts}
            defaultValue={1}
            onChange={({ target }) => target.validity.valid && setPart(target.valueAsNumber || 1)}
            className="input w-20"
          />
          of {parts}, {formatBytes(PART_BYTES)} each
        </label>
      )}
    </>
  );
}
