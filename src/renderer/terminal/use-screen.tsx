import { type ReactNode, useCallback, useState } from 'react';
import { openScreen, type Screen } from './screen.ts';

/** A terminal, and the element to put it on the page with. */
export function useScreen(scrollback: number, height: string): [Screen | null, ReactNode] {
  const [screen, setScreen] = useState<Screen | null>(null);
  const mount = useCallback(
    (host: HTMLDivElement) => {
      const opened = openScreen(host, scrollback);
      setScreen(opened);
      return opened.close;
    },
    [scrollback],
  );
  const element = (
    <div className="overflow-hidden rounded-lg border bg-terminal p-2">
      <div ref={mount} className={`bg-terminal font-mono ${height}`} />
    </div>
  );
  return [screen, element];
}
