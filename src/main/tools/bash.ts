import { commandInput, defineTool, secondsInput } from './tool.ts';

export const DEFAULT_SECONDS = 600;

export const bash = defineTool({
  name: 'bash',
  description: `Run a command in a new bash at /workspace. Jobs started with & keep running. timeout is in seconds (default ${DEFAULT_SECONDS}).`,
  input: { command: commandInput, timeout: secondsInput.optional() },
  run: ({ command, timeout = DEFAULT_SECONDS }, step) => step.shell(command, timeout),
});
