import { useEffect, useState } from 'react';
import { HOST_DECISIONS } from '../../shared/hosts.ts';
import { DECISION_LABELS, hostQuestion, privateWarning } from '../../shared/network-text.ts';
import type { NetworkView } from '../../shared/session-view.ts';
import { inertLine } from '../../shared/terminal-text.ts';
import { useSession } from '../session/context.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';

/** A click this soon was meant for whatever was in this place before. */
const ARMING_MS = 500;

/** It takes no focus and has no shortcut, so that keys meant for something else cannot answer it. */
export function HostQuestion({ request }: { request: NetworkView['requests'][number] }) {
  const { view, give } = useSession();
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);
  const warning = privateWarning(request);
  const others = view.network.requests.length - 1;
  return (
    <section aria-label="Held connection">
      <Notice tone="warn">
        <p className="font-medium">{inertLine(hostQuestion(request))}</p>
        {warning && <p className="text-warn">{inertLine(warning)}</p>}
        <div className="flex flex-wrap items-center gap-2 py-1.5">
          {HOST_DECISIONS.map((decision) => (
            <Button
              key={decision}
              disabled={!isArmed}
              onClick={() => give({ type: 'host', id: request.id, decision })}
            >
              {DECISION_LABELS[decision]}
            </Button>
          ))}
          {others > 0 && <span className="text-xs text-soft">{others} more waiting</span>}
        </div>
      </Notice>
    </section>
  );
}
