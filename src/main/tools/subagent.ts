import * as z from 'zod';
import { defineTool } from './tool.ts';

export const subagent = defineTool({
  name: 'subagent',
  description:
    'Start an agent in this workspace, in parallel. It sees only task. name picks a definition. ' +
    'Its report comes as a message; reply without calls to wait for it.',
  input: { task: z.string().min(1), name: z.string().min(1).optional() },
  run: async ({ task, name }, { abilities, agent }) => ({
    response: `Sub-agent ${await abilities.startSubagent(agent, name, task)} started.`,
  }),
});
