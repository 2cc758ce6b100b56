import { useVirtualizer, type Virtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useLayoutEffect, useRef } from 'react';

/** Closer to the end than this counts as being there. */
const END_SLACK_PX = 40;

interface VirtualListProps<Item> {
  label: string;
  items: Item[];
  /** A guess: rows are measured. */
  rowHeight: number;
  /** The index to keep in view. */
  selected?: number;
  /** Stays at the end as the list grows, until the reader scrolls up. A new value takes it there again. */
  endKey?: number;
  className?: string;
  children: (item: Item, index: number) => ReactNode;
}

/** Only the rows near the view are in the DOM. */
export function VirtualList<Item>(props: VirtualListProps<Item>) {
  const { label, items, rowHeight, selected, endKey, className = '', children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- the build has no React Compiler
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 20,
    useFlushSync: false,
    ...(endKey !== undefined && { anchorTo: 'end', followOnAppend: true, scrollEndThreshold: END_SLACK_PX }),
  });
  useEnd(virtualizer, endKey);
  useEffect(() => {
    if (selected === undefined) return;
    virtualizer.scrollToIndex(selected);
    if (scroller.current?.matches(':focus-within'))
      scroller.current.querySelector<HTMLElement>('[aria-current=true]')?.focus();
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

/** The virtualizer follows rows that grow. This adds the first jump, and a view that changes size. */
function useEnd(virtualizer: Virtualizer<HTMLDivElement, Element>, endKey: number | undefined): void {
  useLayoutEffect(() => {
    const element = virtualizer.scrollElement;
    if (endKey === undefined || !element) return undefined;
    virtualizer.scrollToEnd();
    // Noted beforehand: a new size also wraps the rows anew, and then there is no telling.
    let wasAtEnd = true;
    const onScroll = () => (wasAtEnd = virtualizer.isAtEnd());
    const sizes = new ResizeObserver(() => wasAtEnd && virtualizer.scrollToEnd());
    element.addEventListener('scroll', onScroll);
    sizes.observe(element);
    return () => {
      element.removeEventListener('scroll', onScroll);
      sizes.disconnect();
    };
  }, [virtualizer, endKey]);
}
