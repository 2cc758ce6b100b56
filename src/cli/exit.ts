import { codeOf, type ProblemKind } from '../shared/errors.ts';
import type { SessionState } from '../shared/session-view.ts';

export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3, interrupted: 130 } as const;
/** One of `EXIT`, or that of the user's own command. */
export type ExitCode = number;

export const EXIT_AFTER: Record<SessionState, ExitCode> = {
  new: EXIT.done,
  done: EXIT.done,
  blocked: EXIT.failed,
  failed: EXIT.failed,
  interrupted: EXIT.failed,
  limit: EXIT.waiting,
  waiting: EXIT.waiting,
  running: EXIT.interrupted,
  stopped: EXIT.interrupted,
};

const KINDS: ProblemKind[] = ['usage', 'failed', 'waiting'];

/** A `Problem` has a kind; once it has crossed the API, the kind is its code. */
export function exitCodeOf(error: unknown): ExitCode {
  const kind = error instanceof Error && 'kind' in error ? error.kind : codeOf(error);
  return EXIT[KINDS.find((known) => known === kind) ?? 'failed'];
}
