import type { ReactNode } from 'react';

export function Section(props: { title: string; aside?: ReactNode; children?: ReactNode }) {
  const { title, aside, children } = props;
  return (
    <section aria-label={title} className="space-y-1.5">
      <header className="flex h-6 items-center gap-1 text-xs text-soft">
        <h2 className="caption flex-1">{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export const Tag = ({ className = 'text-soft', children }: { className?: string; children: ReactNode }) => (
  <span className={`shrink-0 rounded border px-1.5 font-sans text-xs whitespace-nowrap ${className}`}>
    {children}
  </span>
);
