import { Component, type ReactNode } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { Notice } from './notice.tsx';

/** Keeps one part that cannot be drawn from blanking the whole window. */
export class ErrorBoundary extends Component<
  { fallback?: ReactNode; children: ReactNode },
  { failure: string | null }
> {
  override state = { failure: null as string | null };

  static getDerivedStateFromError(error: unknown) {
    return { failure: messageOf(error) };
  }

  override render() {
    if (this.state.failure === null) return this.props.children;
    if (this.props.fallback) return this.props.fallback;
    return (
      <div className="column py-5">
        <Notice tone="bad">This could not be shown: {this.state.failure}</Notice>
      </div>
    );
  }
}
