import {
  Ban,
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleHelp,
  CirclePause,
  CircleStop,
  CircleX,
  Clock,
  LoaderCircle,
  type LucideIcon,
} from 'lucide-react';
import type { GoalStatus, StepStatus, Todo } from '../../shared/events.ts';
import type { TaskStatus } from '../../shared/plan.ts';
import type { SessionState } from '../../shared/session-view.ts';

export type Status = SessionState | StepStatus | TaskStatus | GoalStatus | Todo['status'];

const LOOKS: Record<Status, [icon: LucideIcon, colour: string, label: string]> = {
  new: [Circle, 'text-soft', 'New'],
  pending: [Circle, 'text-soft', 'Pending'],
  running: [LoaderCircle, 'text-accent motion-safe:animate-spin', 'Running'],
  active: [CircleDot, 'text-accent', 'Active'],
  waiting: [CircleDot, 'text-warn', 'Waiting for you'],
  done: [CircleCheck, 'text-good', 'Done'],
  ok: [CircleCheck, 'text-good', 'Succeeded'],
  complete: [CircleCheck, 'text-good', 'Complete'],
  unverified: [CircleDashed, 'text-warn', 'Unverified'],
  failing: [CircleX, 'text-bad', 'Failing'],
  failed: [CircleX, 'text-bad', 'Failed'],
  blocked: [CircleAlert, 'text-bad', 'Blocked'],
  refused: [Ban, 'text-warn', 'Refused'],
  timeout: [Clock, 'text-bad', 'Timed out'],
  limit: [CirclePause, 'text-warn', 'At a limit'],
  paused: [CirclePause, 'text-soft', 'Paused'],
  stopped: [CircleStop, 'text-soft', 'Stopped'],
  cleared: [Circle, 'text-soft', 'Cleared'],
  interrupted: [CircleAlert, 'text-warn', 'Interrupted'],
  unknown: [CircleHelp, 'text-warn', 'Outcome unknown'],
};

export const statusLabel = (status: Status): string => LOOKS[status][2];

export function StatusIcon({ status, className = '' }: { status: Status; className?: string }) {
  const [Icon, colour, label] = LOOKS[status];
  return <Icon role="img" aria-label={label} className={`${colour} ${className}`} />;
}
