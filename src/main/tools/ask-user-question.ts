import * as z from 'zod';
import { defineTool } from './tool.ts';

const NOBODY = 'Nobody is there to answer. Take the safest reading, and say in your reply what you assumed.';

export const askUserQuestion = defineTool({
  name: 'ask_user_question',
  description:
    'Ask the user instead of guessing. They pick an option (several, if multiple) or write their own.',
  input: {
    questions: z
      .array(
        z.object({
          question: z.string().min(1).max(2000),
          options: z.array(z.string().min(1).max(500)).min(2).max(6),
          multiple: z.boolean().optional(),
        }),
      )
      .min(1)
      .max(4),
  },
  async run({ questions }, { trace, agent, attribution: { step }, presence, signal }) {
    if (presence === 'none') return { status: 'failed', response: NOBODY };
    trace.append('question.asked', { step, questions }, agent);
    await trace.until(() => trace.view.question === null, signal);
    signal.throwIfAborted();
    const answers = trace.events.findLast((event) => event.type === 'question.answered')?.data.answers ?? [];
    return {
      response: JSON.stringify(
        questions.map(({ question }, index) => ({ question, answer: answers[index] })),
      ),
    };
  },
});
