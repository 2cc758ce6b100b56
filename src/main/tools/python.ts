import { GUEST_FOLDER } from '../../shared/guest-protocol.ts';
import { quoteForShell } from '../../shared/shell.ts';
import { DEFAULT_SECONDS } from './bash.ts';
import { defineTool, secondsInput, shellText } from './tool.ts';

/** The code travels as one argument, which Linux limits to 128 KB. */
const input = { code: shellText(100_000), timeout: secondsInput.optional() };

export const python = defineTool({
  name: 'python',
  description: 'Run Python code in a new interpreter at /workspace. Print what you want to see.',
  input,
  run: ({ code, timeout = DEFAULT_SECONDS }, step) =>
    step.shell(`python3 -uc ${quoteForShell(code)}`, timeout),
});

export const primePython = defineTool({
  name: 'python',
  description:
    'Run Python code in an interpreter that keeps its variables, imports and working folder between calls. ' +
    'The value of a last expression is printed. Use it for everything: pathlib for files, subprocess for commands. ' +
    `timeout is in seconds (default ${DEFAULT_SECONDS}).`,
  input,
  run: ({ code, timeout = DEFAULT_SECONDS }, step) =>
    step.shell(`python3 -I ${GUEST_FOLDER}/prime.py ${quoteForShell(code)}`, timeout),
});
