import type { ComponentProps, KeyboardEvent, ReactNode } from 'react';

interface MessageBoxProps extends Omit<ComponentProps<'textarea'>, 'onChange'> {
  value: string;
  onChange: (value: string) => void;
  onSend: () => void;
  /** The row of controls under the text. */
  children: ReactNode;
}

/** Enter sends, Shift+Enter starts a line, and Escape gives the keys back to the shortcuts. */
export function MessageBox({ onChange, onSend, children, className = '', ...rest }: MessageBoxProps) {
  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') event.currentTarget.blur();
    if (event.key !== 'Enter' || event.shiftKey) return;
    const hasText = rest.value.trim() !== '';
    if (hasText || !(event.ctrlKey || event.metaKey)) event.preventDefault();
    if (hasText) onSend();
  }
  return (
    <div className="rounded-xl border bg-page shadow-xs has-[textarea:focus]:border-accent/60">
      <textarea
        rows={1}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={onKeyDown}
        className={`block field-sizing-content max-h-56 w-full resize-none px-3 pt-2.5 pb-1 outline-none ${className}`}
        {...rest}
      />
      <div className="flex items-center gap-1 p-1.5">{children}</div>
    </div>
  );
}
