import { type ReactNode, useState } from 'react';
import { formatTokens } from '../../shared/format.ts';
import { inert } from '../../shared/terminal-text.ts';

const FIRST_CHARS = 20_000;
const GROWTH = 5;

const More = ({ onClick, children }: { onClick: () => void; children: ReactNode }) => (
  <button type="button" onClick={onClick} className="block font-sans text-xs text-accent hover:underline">
    {children}
  </button>
);

/** Untrusted text of any length: inert, and drawn a part at a time. */
export function LongText({ text, className = 'code-block' }: { text: string; className?: string }) {
  const [shown, setShown] = useState(FIRST_CHARS);
  return (
    <div className={`wrap-anywhere whitespace-pre-wrap ${className}`}>
      {inert(text.slice(0, shown))}
      {text.length > shown && (
        <More onClick={() => setShown(shown * GROWTH)}>
          {formatTokens(text.length - shown)} more characters
        </More>
      )}
    </div>
  );
}

interface FewProps<Item> {
  items: Item[];
  first: number;
  children: (item: Item, index: number) => ReactNode;
}

/** The start of a list of any length. */
export function Few<Item>({ items, first, children }: FewProps<Item>) {
  const [shown, setShown] = useState(first);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <More onClick={() => setShown(shown * GROWTH)}>{items.length - shown} more</More>
      )}
    </>
  );
}
