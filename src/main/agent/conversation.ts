import type { ChatMessage } from '../../shared/conversation.ts';
import type { Message, TraceEvent } from '../../shared/events.ts';
import type { SessionView } from '../../shared/session-view.ts';
import type { Trace } from '../trace/trace.ts';

/** Says who speaks, so that a monitor's output or a sub-agent's report is not taken for the user's word. */
function framed({ from, sender, text }: Message): string {
  if (from === 'user') return text;
  const tag = from === 'caisson' ? from : `${from} id="${sender}"`;
  return `<${tag}>\n${text.replace(/<(?=\/?(caisson|agent|monitor)\b)/g, '&lt;')}\n</${from}>`;
}

export const conversationOf = (trace: Trace, agent: string): Conversation =>
  trace.projection(`conversation ${agent}`, () => new Conversation(trace.view, agent));

/** What an agent's model is sent, as the trace tells it. It only grows, until a recorded reset. */
export class Conversation {
  messages: ChatMessage[] = [];
  /** Messages wait for the next request, so that none lands between a call and its result. */
  unread: string[] = [];
  /** How many messages the model's last count of tokens covered. */
  counted = 0;
  /** What the user asked for in the first turn and in the latest. */
  objectives: string[] = [];

  readonly #view: SessionView;
  readonly #agent: string;

  constructor(view: SessionView, agent: string) {
    this.#view = view;
    this.#agent = agent;
  }

  project({ type, data, agent }: TraceEvent): void {
    if (agent !== this.#agent) return;
    switch (type) {
      case 'turn.started':
        this.objectives = [...this.objectives.slice(0, 1), data.text];
        break;
      case 'agent.started':
        this.objectives = [data.task];
        break;
      case 'message':
        this.unread.push(framed(data));
        break;
      case 'model.requested':
        if (this.unread.length > 0)
          this.messages.push({ role: 'user', text: this.unread.splice(0).join('\n\n') });
        break;
      case 'model.replied':
        this.messages.push({ role: 'assistant', model: data.model, parts: data.parts });
        this.counted = data.usage ? this.messages.length : 0;
        break;
      case 'step.finished': {
        const { callId, action = '' } = this.#view.steps[data.n - 1] ?? {};
        const { response: text, image, status } = data;
        if (callId)
          this.messages.push({ role: 'tool', callId, name: action, text, image, failed: status !== 'ok' });
        break;
      }
      case 'context.reset':
        this.messages = data.text ? [{ role: 'user', text: data.text }] : [];
        this.counted = 0;
        if (data.reason === 'clear') [this.objectives, this.unread] = [[], []];
        break;
      default:
    }
  }
}
