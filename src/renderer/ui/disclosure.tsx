import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

interface DisclosureProps {
  summary: ReactNode;
  startsOpen?: boolean;
  children: ReactNode;
}

/** Its content is made only while it is open. */
export function Disclosure({ summary, startsOpen = false, children }: DisclosureProps) {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <div>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="flex w-full items-center gap-2 rounded py-0.5 text-left text-soft hover:text-ink"
      >
        <ChevronRight className={isOpen ? 'rotate-90' : ''} />
        {typeof summary === 'string' ? <span className="truncate">{summary}</span> : summary}
      </button>
      {isOpen && <div className="space-y-2 pt-1 pb-1.5">{children}</div>}
    </div>
  );
}
