import { createInterface } from 'node:readline/promises';
import { EXIT } from '../exit.ts';
import { interrupt, interrupted } from '../interruption.ts';
import { stderr } from '../output.ts';

/** A line that is not blank, from the terminal. Null at Ctrl+D or an interruption. */
export async function ask(prompt: string): Promise<string | null> {
  const lines = createInterface({ input: process.stdin, output: stderr.stream, prompt, signal: interrupted });
  lines.on('SIGINT', () => interrupt(EXIT.interrupted));
  try {
    lines.prompt();
    for await (const line of lines) {
      if (line.trim()) return line;
      lines.prompt();
    }
    stderr.print('');
    return null;
  } finally {
    lines.close();
  }
}
