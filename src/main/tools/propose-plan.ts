import * as z from 'zod';
import { hostRules } from '../../shared/commands.ts';
import { MAIN_AGENT } from '../../shared/events.ts';
import { agentOf, hasTool, runningChildren } from '../../shared/session-view.ts';
import { defineTool, ToolFailure } from './tool.ts';

const words = (most: number) => z.string().trim().min(1).max(most);

export const proposePlan = defineTool({
  name: 'propose_plan',
  description:
    'For Agent Mode: ask the user to approve ordered tasks. check is a shell command that exits 0 only once its task is done; ' +
    'Caisson runs it. files are the paths you expect to change, hosts the network hosts you need.',
  input: {
    summary: words(4000),
    tasks: z
      .array(z.strictObject({ title: words(500), check: z.string().max(10_000).optional() }))
      .min(1)
      .max(50),
    files: z.array(z.string()).optional(),
    hosts: hostRules.optional(),
  },
  run({ tasks: given, ...rest }, { trace }) {
    const tasks = given.map(({ title, check }) => (check?.trim() ? { title, check } : { title }));
    const hasShell = hasTool(agentOf(trace.view).config, 'bash');
    if (!hasShell && tasks.some((task) => 'check' in task)) {
      throw new ToolFailure('A check is a shell command, and you may not use a shell. Leave the checks out.');
    }
    if (runningChildren(trace.view, MAIN_AGENT).length > 0) {
      throw new ToolFailure(
        'Sub-agents are still working. Wait for their reports, or cancel them, then propose.',
      );
    }
    trace.append('plan.proposed', { plan: { ...rest, tasks } });
    return { response: 'The plan is with the user. Their decision is your next message.' };
  },
});
