import { useCallback, useState } from 'react';
import { messageOf } from '../../shared/errors.ts';

export interface Action {
  /** Starts the work. A failure becomes `error`. */
  run: (work: () => Promise<unknown>) => void;
  busy: boolean;
  error: string | null;
  dismiss: () => void;
}

export function useAction(): Action {
  const [running, setRunning] = useState(0);
  const [error, setError] = useState<string | null>(null);
  const dismiss = useCallback(() => setError(null), []);
  const run = useCallback((work: () => Promise<unknown>) => {
    setRunning((n) => n + 1);
    setError(null);
    void work()
      .catch((failure: unknown) => setError(messageOf(failure)))
      .finally(() => setRunning((n) => n - 1));
  }, []);
  return { run, busy: running > 0, error, dismiss };
}
