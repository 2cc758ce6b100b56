import { ArrowLeftRight, Ban } from 'lucide-react';
import { formatTarget, type Traffic } from '../../shared/hosts.ts';
import { describeVerdict } from '../../shared/network-text.ts';
import { inertLine } from '../../shared/terminal-text.ts';
import { Few } from '../ui/bounded.tsx';

export function TrafficList({ traffic, first = 10 }: { traffic: Traffic[]; first?: number }) {
  return (
    <Few items={traffic} first={first}>
      {(entry) => (
        <p
          key={`${formatTarget(entry)} ${entry.allowed}`}
          className={`flex gap-2 text-xs wrap-anywhere ${entry.allowed ? 'text-soft' : 'text-warn'}`}
        >
          {entry.allowed ? <ArrowLeftRight className="mt-px" /> : <Ban className="mt-px" />}
          <span>
            <span className="font-mono">{inertLine(formatTarget(entry))}</span>{' '}
            {inertLine(describeVerdict(entry))}
          </span>
        </p>
      )}
    </Few>
  );
}
