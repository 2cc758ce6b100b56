import { agentOf, type SessionView, type TimelineEvent } from '../../shared/session-view.ts';
import { useSession } from '../session/context.ts';
import { VirtualList } from '../ui/virtual-list.tsx';
import { Activity } from './activity.tsx';
import { CommandSummary } from './command-summary.tsx';
import { TimelineRow } from './timeline-row.tsx';

/** A sub-agent's start and end are its parent's news too. */
const concerns = (view: SessionView, event: TimelineEvent, agent: string): boolean =>
  event.agent === agent ||
  ((event.type === 'agent.started' || event.type === 'agent.finished') &&
    agentOf(view, event.agent).parent === agent);

export function Timeline({ agent }: { agent: string }) {
  const { view } = useSession();
  const events = view.timeline.filter((event) => concerns(view, event, agent));
  const lastSaid = events.findLast(({ type, data }) => type === 'message' && data.from === 'user');
  return (
    <VirtualList
      label="Timeline"
      items={[...events, null]}
      rowHeight={36}
      endKey={lastSaid?.seq ?? 0}
      className="flex-1"
    >
      {(event, index) => (
        <div className={`column ${index === 0 ? 'pt-3' : ''}`}>
          {event ? (
            <TimelineRow key={event.seq} event={event} />
          ) : (
            <>
              <Activity agent={agent} />
              <CommandSummary />
            </>
          )}
        </div>
      )}
    </VirtualList>
  );
}
