import { EXIT, type ExitCode } from './exit.ts';

/** Why a command ends early: a signal, or output that has nowhere to go. */
export class Interruption extends Error {
  readonly exitCode: ExitCode;

  constructor(exitCode: ExitCode) {
    super('Interrupted.');
    this.exitCode = exitCode;
  }
}

const controller = new AbortController();

export const interrupted: AbortSignal = controller.signal;

export const interrupt = (exitCode: ExitCode): void => controller.abort(new Interruption(exitCode));

/** Runs `action` on an interruption, also one that came already, until the result is called. */
export function onInterruption(action: () => void): () => void {
  if (interrupted.aborted) action();
  interrupted.addEventListener('abort', action);
  return () => interrupted.removeEventListener('abort', action);
}

/** A launcher passes on the Ctrl+C that its child got anyway, so a signal this soon is the same one. */
const ECHO_MS = 500;

/** The first signal ends the command in good order; another does not wait for that. */
export function catchSignals(): void {
  let firstAt: number | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      firstAt ??= performance.now();
      if (performance.now() - firstAt > ECHO_MS) process.exit(EXIT.interrupted);
      interrupt(EXIT.interrupted);
    });
  }
}
