import { commandInput, defineTool, secondsInput, ToolFailure } from './tool.ts';

const DEFAULT_SECONDS = 300;

export const monitor = defineTool({
  name: 'monitor',
  description:
    'Only for a long-running command; otherwise use bash. Its output lines come as messages while you work. ' +
    `It ends on exit, after timeout seconds (default ${DEFAULT_SECONDS}) or on cancel; until then, a reply without calls waits for it.`,
  input: { command: commandInput, timeout: secondsInput.optional() },
  async run({ command, timeout = DEFAULT_SECONDS }, step) {
    if (step.attribution.readOnly)
      throw new ToolFailure('Nothing runs in the background before a plan is approved. Use bash.');
    return { response: `Monitor ${await step.abilities.startMonitor(step, command, timeout)} started.` };
  },
});
