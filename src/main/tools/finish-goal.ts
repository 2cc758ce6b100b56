import * as z from 'zod';
import { CHECK_SECONDS } from './check.ts';
import { defineTool, ToolFailure, type ToolResult } from './tool.ts';

export const finishGoal = defineTool({
  name: 'finish_goal',
  description:
    'End the goal: complete when it is met, blocked when you cannot go on without the user. Say why in reason.',
  input: { status: z.enum(['complete', 'blocked']), reason: z.string().min(1).max(4000) },
  async run({ status, reason }, step) {
    const { goal } = step.trace.view;
    if (goal?.status !== 'active') throw new ToolFailure('No goal is active.');
    let proof: ToolResult | undefined;
    if (status === 'complete' && goal.check) {
      proof = await step.shell(goal.check, CHECK_SECONDS);
      if (proof.status !== 'ok') {
        return {
          ...proof,
          response: `The goal is not complete: \`${goal.check}\` failed.\n${proof.response}`,
        };
      }
      const now = step.trace.view.goal;
      if (now?.text !== goal.text || now.check !== goal.check)
        throw new ToolFailure('The user changed the goal meanwhile.');
    }
    step.trace.append('goal.changed', { status, reason });
    return {
      exitCode: proof?.exitCode,
      response: `The goal is ${status}. Tell the user where things stand.`,
    };
  },
});
