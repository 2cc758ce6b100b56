import * as z from 'zod';
import { defineTool, ToolFailure } from './tool.ts';

export const cancel = defineTool({
  name: 'cancel',
  description: 'End one of your monitors or sub-agents.',
  input: { id: z.string() },
  async run({ id }, { trace: { view }, agent, abilities }) {
    const owner = view.monitors.get(id)?.agent ?? view.agents.get(id)?.parent;
    if (owner !== agent || !(await abilities.cancel(id)))
      throw new ToolFailure(`You have nothing running with the id "${id}".`);
    return { response: `Ended ${id}.` };
  },
});
