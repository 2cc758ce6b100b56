import { useCallback, useRef, useState } from 'react';
import { api } from '../api/connection.ts';
import { useSubscription } from '../api/use-subscription.ts';
import { absorb, emptyFeed, type Feed } from './feed.ts';

/** Follows one session, drawing at most once a frame. After a lost connection it asks only for the rest. */
export function useFeed(id: string) {
  const live = useRef<Feed>(null);
  const [feed, setFeed] = useState<Feed | null>(null);
  const follow = useCallback(
    async (signal: AbortSignal) => {
      const current = (live.current ??= emptyFeed());
      current.streams.clear();
      current.progress = null;
      let frame: number | null = null;
      for await (const update of await api.sessions.watch({ id, after: current.view.seq }, { signal })) {
        if (signal.aborted) return;
        absorb(current, update);
        frame ??= requestAnimationFrame(() => {
          frame = null;
          setFeed({ ...current });
        });
      }
    },
    [id],
  );
  return { feed, ...useSubscription(follow) };
}
