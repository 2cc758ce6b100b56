/** `usage`: the request or the set-up is wrong. `failed`: the work went wrong. `waiting`: a person must decide. */
export type ProblemKind = 'usage' | 'failed' | 'waiting';

/** An expected failure. Its message is written for the user: the cause, and what to do about it. */
export class Problem extends Error {
  readonly kind: ProblemKind;

  constructor(kind: ProblemKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `ENOENT`-style code of a system error. */
export const codeOf = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
