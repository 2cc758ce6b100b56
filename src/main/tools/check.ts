import * as z from 'zod';
import { commandInput, defineTool } from './tool.ts';

export const CHECK_SECONDS = 3600;

/** Caisson's own: no model is offered it. `final` marks the round that follows the last task. */
export const check = defineTool({
  name: 'check',
  description: "Run a task's check.",
  input: { command: commandInput, task: z.number().optional(), final: z.boolean().optional() },
  run: ({ command }, step) => step.shell(command, CHECK_SECONDS),
});
