import { callsOf } from '../../shared/conversation.ts';
import { awaitsApproval } from '../../shared/session-view.ts';
import { payloadOf } from '../agent/calls.ts';
import type { Trace } from '../trace/trace.ts';
import { rollBackUnfinished } from '../workspace/apply.ts';

const UNKNOWN =
  'Caisson ended while this ran, so its outcome is unknown. It was not run again: look at what it did before you repeat it.';
const NOT_RUN = 'Not run: Caisson ended first.';

/** Closes whatever a dead owner left open. Nothing is run again. */
export async function recover(trace: Trace): Promise<void> {
  const { view } = trace;
  await rollBackUnfinished(trace);
  if (view.network.ports.length > 0) trace.append('ports.changed', { ports: [] });
  if (!view.turn || (view.turn.ending && view.turn.ending.status !== 'interrupted')) return;

  // The time since the owner died is no part of the turn's, so the turn is closed first.
  if (!view.turn.ending && !awaitsApproval(view))
    trace.append('turn.finished', { status: 'interrupted', reason: 'Caisson ended during the run.' });
  for (const { n, agent, outcome } of view.steps) {
    if (outcome.status !== 'running') continue;
    trace.append(
      'step.finished',
      { n, status: 'unknown', exitCode: null, ms: null, response: UNKNOWN },
      agent,
    );
  }
  for (const [id, { agent }] of view.monitors)
    trace.append('monitor.finished', { id, reason: 'Caisson ended' }, agent);
  for (const agent of view.agents.values()) {
    answerLastCalls(trace, agent.id);
    if (!agent.parent || agent.ending) continue;
    trace.append(
      'message',
      { from: 'agent', sender: agent.id, text: '[ended early: Caisson ended]' },
      agent.parent,
    );
    trace.append('agent.finished', { status: 'interrupted' }, agent.id);
  }
}

function answerLastCalls(trace: Trace, agent: string): void {
  const reply = trace.events.findLast((event) => event.type === 'model.replied' && event.agent === agent);
  if (reply?.type !== 'model.replied') return;
  const begun = trace.events
    .slice(reply.seq)
    .filter(
      (event) => event.type === 'step.started' && event.agent === agent && event.data.callId !== null,
    ).length;
  for (const call of callsOf(reply.data.parts).slice(begun)) {
    const n = trace.view.steps.length + 1;
    const { payload } = payloadOf(call);
    trace.append(
      'step.started',
      { n, action: call.name, payload, callId: call.id, readOnly: trace.view.readOnly },
      agent,
    );
    trace.append(
      'step.finished',
      { n, status: 'refused', exitCode: null, ms: null, response: NOT_RUN },
      agent,
    );
  }
}
