import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, type RefObject, useEffect, useRef } from 'react';

/** Closer to the end than this counts as being there. */
const END_SLACK_PX = 40;

interface VirtualListProps<Item> {
  label: string;
  items: Item[];
  /** A guess: rows are measured. */
  rowHeight: number;
  /** The index to keep in view. */
  selected?: number;
  /** Stays at the end as the list grows, until the reader scrolls up. */
  followsEnd?: boolean;
  className?: string;
  children: (item: Item, index: number) => ReactNode;
}

/** Only the rows near the view are in the DOM. */
export function VirtualList<Item>(props: VirtualListProps<Item>) {
  const { label, items, rowHeight, selected, followsEnd = false, className = '', children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- the build has no React Compiler
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 20,
    useFlushSync: false,
  });
  useFollowEnd(scroller, followsEnd);
  useEffect(() => {
    if (selected !== undefined) virtualizer.scrollToIndex(selected);
  }, [virtualizer, selected]);

  const rows = virtualizer.getVirtualItems();
  return (
    <div
      ref={scroller}
      role="list"
      aria-label={label}
      className={`min-h-0 overflow-y-auto [overflow-anchor:none] ${className}`}
    >
      <div style={{ minHeight: virtualizer.getTotalSize(), paddingTop: rows[0]?.start }}>
        {rows.map(({ index }) => (
          <div key={index} ref={virtualizer.measureElement} data-index={index} role="listitem">
            {children(items[index] as Item, index)}
          </div>
        ))}
      </div>
    </div>
  );
}

function useFollowEnd(scroller: RefObject<HTMLElement | null>, isOn: boolean): void {
  useEffect(() => {
    const element = scroller.current;
    if (!isOn || !element?.firstElementChild) return undefined;
    let isFollowing = true;
    let last = { top: 0, end: 0 };
    const position = () => ({ top: element.scrollTop, end: element.scrollHeight - element.clientHeight });
    const onScroll = () => {
      const now = position();
      // Rows that are measured move the position too, but they move the end with it.
      if (now.end - now.top < END_SLACK_PX) isFollowing = true;
      else if (now.top < last.top && now.end === last.end) isFollowing = false;
      last = now;
    };
    const sizes = new ResizeObserver(() => {
      if (isFollowing) element.scrollTop = element.scrollHeight;
      last = position();
    });
    sizes.observe(element);
    sizes.observe(element.firstElementChild);
    element.addEventListener('scroll', onScroll);
    return () => {
      sizes.disconnect();
      element.removeEventListener('scroll', onScroll);
    };
  }, [scroller, isOn]);
}
