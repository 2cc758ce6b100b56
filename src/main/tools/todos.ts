import * as z from 'zod';
import { defineTool } from './tool.ts';

export const todos = defineTool({
  name: 'todos',
  description: 'Replace the todo list that the user sees. Keep it current on work of several steps.',
  input: {
    todos: z
      .array(z.object({ text: z.string().min(1).max(500), status: z.enum(['pending', 'active', 'done']) }))
      .max(100),
  },
  run(input, { trace, agent }) {
    trace.append('todos.set', input, agent);
    const done = input.todos.filter(({ status }) => status === 'done').length;
    return { response: `${done} of ${input.todos.length} done.` };
  },
});
