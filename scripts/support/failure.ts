import { constants } from 'node:os';

export const exitCodeFor = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** An expected failure, shown as its message alone. */
export class ScriptFailure extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode = 1) {
    super(message);
    this.exitCode = exitCode;
  }

  get interrupted(): boolean {
    return STOP_SIGNALS.some((signal) => exitCodeFor(signal) === this.exitCode);
  }
}

/** Progress goes to stderr, so that stdout holds a task's result alone. */
export const say = (message: string): void => console.error(message);

/** For work that the task can go on without: gives the failure's message, or nothing if it went well. */
export async function failureOf(work: Promise<unknown>): Promise<string | undefined> {
  try {
    await work;
    return undefined;
  } catch (error) {
    if (error instanceof ScriptFailure && !error.interrupted) return error.message;
    throw error;
  }
}
