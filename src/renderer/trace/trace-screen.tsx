import { hrefOf, select } from '../routes.ts';
import { useSession } from '../session/context.ts';
import { LongText } from '../ui/bounded.tsx';
import { useListKeys } from '../ui/shortcuts.ts';
import { VirtualList } from '../ui/virtual-list.tsx';

/** Every recorded event, as it is stored. */
export function TraceScreen({ seq }: { seq: number }) {
  const { id, events } = useSession();
  const index = Math.max(
    0,
    events.findIndex((event) => event.seq === seq),
  );
  const current = events[index];
  useListKeys(events, index, (event) => select(hrefOf(id, 'trace', event.seq)));
  return (
    <>
      <VirtualList
        label="Events"
        items={events}
        rowHeight={28}
        selected={index}
        className="w-72 shrink-0 border-r p-2 text-xs xl:w-96"
      >
        {(event) => (
          <a href={hrefOf(id, 'trace', event.seq)} aria-current={event === current} className="choice h-7">
            <span className="min-w-6 text-right text-soft tabular-nums">{event.seq}</span>
            <span className="flex-1 font-mono">{event.type}</span>
            <span className="text-soft">{event.agent}</span>
          </a>
        )}
      </VirtualList>
      <article key={index} aria-label="Event" className="min-w-0 flex-1 overflow-y-auto px-5 py-4">
        <LongText text={JSON.stringify(current ?? null, null, 2)} className="code" />
      </article>
    </>
  );
}
