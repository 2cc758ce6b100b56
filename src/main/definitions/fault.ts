import { type DefinitionError, describeError } from '../../shared/definitions.ts';
import { codeOf, messageOf, Problem } from '../../shared/errors.ts';

/** What is wrong in a file. The code that catches it knows which file. */
export class Fault extends Error {
  readonly line: number | null;

  constructor(message: string, line: number | null = null) {
    super(message);
    this.line = line;
  }
}

export type Warn = (message: string) => void;

const SYSTEM_MESSAGES = new Map([
  ['ENOENT', 'does not exist, or is a link to nothing'],
  ['EACCES', 'cannot be read: permission denied'],
  ['ELOOP', 'is a link that leads back to itself'],
]);

export const errorIn = (file: string, error: unknown): DefinitionError => ({
  file,
  line: error instanceof Fault ? error.line : null,
  message: SYSTEM_MESSAGES.get(codeOf(error) ?? '') ?? messageOf(error),
});

export const asUsageProblem =
  (file: string) =>
  (cause: unknown): never => {
    throw new Problem('usage', describeError(errorIn(file, cause)), { cause });
  };
