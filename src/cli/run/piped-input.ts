import { fstatSync } from 'node:fs';
import { isatty } from 'node:tty';
import { unlessAborted } from '../../shared/abort.ts';
import { MAX_MESSAGE_CHARS } from '../../shared/commands.ts';
import { Problem } from '../../shared/errors.ts';
import { formatDuration } from '../../shared/format.ts';
import { interrupted } from '../interruption.ts';
import { stderr } from '../output.ts';

/** Long enough for a command earlier in the pipeline to start. */
const FIRST_BYTE_MS = 3000;

const TOO_LONG = `The piped input is over ${MAX_MESSAGE_CHARS} characters. Put it in a file in the project instead.`;

export function isInputPiped(): boolean {
  const source = fstatSync(0);
  return !isatty(0) && (source.isFile() || source.isFIFO() || source.isSocket());
}

/** What was piped in. When it is optional, a pipe that stays silent is given up on: some callers never close theirs. */
export async function readPipedInput(isOptional: boolean): Promise<string> {
  if (!isInputPiped()) return '';

  const { promise, resolve, reject } = Promise.withResolvers<string>();
  const giveUp = () => {
    stderr.print(`Nothing came on stdin in ${formatDuration(FIRST_BYTE_MS)}, so going on without it.`);
    resolve('');
  };
  const patience = isOptional && !fstatSync(0).isFile() ? setTimeout(giveUp, FIRST_BYTE_MS) : undefined;
  let text = '';
  process.stdin
    .setEncoding('utf8')
    .on('data', (chunk: string) => {
      clearTimeout(patience);
      text += chunk;
      if (text.length > MAX_MESSAGE_CHARS) reject(new Problem('usage', TOO_LONG));
    })
    .on('end', () => resolve(text))
    .on('error', reject);
  try {
    return await unlessAborted(promise, interrupted);
  } finally {
    clearTimeout(patience);
    process.stdin.destroy();
  }
}
