import type { SessionUpdate } from '../../shared/contract.ts';
import { callsOf, reasoningOf, textOf } from '../../shared/conversation.ts';
import type { EventType, TraceEvent } from '../../shared/events.ts';
import type { PlanState } from '../../shared/plan.ts';
import { projectEvent } from '../../shared/project-event.ts';
import { emptyView, type SessionView } from '../../shared/session-view.ts';

export interface Stream {
  text: string;
  reasoning: string;
}

/** Others, such as a steering message, are recorded while a reply still streams. */
const ENDS_STREAM: ReadonlySet<EventType> = new Set([
  'model.requested',
  'model.retrying',
  'model.replied',
  'turn.finished',
  'agent.finished',
] as const);

/** All that a watch has told. `absorb` changes it in place. */
export interface Feed {
  view: SessionView;
  events: TraceEvent[];
  /** The last state of every plan, by the `seq` of its proposal. */
  plans: Map<number, PlanState>;
  lastProposal: number;
  /** The reasoning of replies that are only calls, and so have no row, by their first call's id. */
  reasonings: Map<string, string>;
  /** The replies that are on their way, by agent. */
  streams: Map<string, Stream>;
  progress: string | null;
}

export const emptyFeed = (): Feed => ({
  view: emptyView(),
  events: [],
  plans: new Map(),
  lastProposal: 0,
  reasonings: new Map(),
  streams: new Map(),
  progress: null,
});

export function absorb(feed: Feed, update: SessionUpdate): void {
  if (update.type === 'events') for (const event of update.events) absorbEvent(feed, event);
  else if (update.type === 'progress') feed.progress = update.text;
  else {
    const stream = feed.streams.get(update.agent) ?? { text: '', reasoning: '' };
    feed.streams.set(update.agent, { ...stream, [update.kind]: stream[update.kind] + update.text });
  }
}

function absorbEvent(feed: Feed, event: TraceEvent): void {
  feed.events.push(event);
  projectEvent(feed.view, event);
  if (ENDS_STREAM.has(event.type)) feed.streams.delete(event.agent);
  if (event.type === 'plan.proposed') feed.lastProposal = event.seq;
  if (feed.view.plan) feed.plans.set(feed.lastProposal, feed.view.plan);
  if (event.type === 'model.replied' && !textOf(event.data.parts).trim()) {
    const [call] = callsOf(event.data.parts);
    if (call) feed.reasonings.set(call.id, reasoningOf(event.data.parts));
  }
}
