import { setTimeout } from 'node:timers/promises';

export interface Timing {
  /** Rejects as soon as the signal aborts. */
  sleep(ms: number, signal: AbortSignal): Promise<void>;
  /** How long a hosted stream may be silent. */
  stallMs: number;
}

export const REAL_TIMING: Timing = {
  sleep: (ms, signal) => setTimeout(ms, undefined, { signal }),
  // A model can think for minutes without sending anything.
  stallMs: 300_000,
};

/** A server of the user's own is silent while it loads the model and reads the prompt, perhaps on a CPU. */
export const OWN_SERVER_STALL_FACTOR = 3;
/** A longer wait is left to the user, who may prefer another model. */
export const MAX_RETRY_AFTER_MS = 300_000;

const FIRST_DELAY_MS = 500;
const MAX_DELAY_MS = 60_000;

/** The jitter keeps parallel agents from coming back together. */
export const backOff = (attempt: number): number =>
  Math.round(Math.min(FIRST_DELAY_MS * 2 ** (attempt - 1), MAX_DELAY_MS) * (1 - Math.random() / 4));
