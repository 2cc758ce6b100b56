import { formatTarget, HOST_DECISIONS, type HostRequest, type Traffic } from '../../shared/hosts.ts';
import {
  DECISION_LABELS,
  describeVerdict,
  hostQuestion,
  missingRules,
  privateWarning,
} from '../../shared/network-text.ts';
import { inertLine } from '../../shared/terminal-text.ts';
import type { Paint } from '../output.ts';
import { atMost, dotted, shellWord } from './text.ts';

const MAX_FLAGS = 20;

export const HOST_CHOICES = dotted(
  HOST_DECISIONS.map((decision) => `${decision.charAt(0)} ${DECISION_LABELS[decision].toLowerCase()}`),
);

export const trafficLines = (traffic: Traffic[], paint: Paint, most = Infinity): string[] =>
  atMost(
    most,
    traffic.map((entry) =>
      paint(
        entry.allowed ? 'dim' : 'yellow',
        inertLine(`⇄ ${formatTarget(entry)} ${describeVerdict(entry)}`),
      ),
    ),
    paint,
    'host',
  );

export function hostQuestionLines(request: HostRequest, paint: Paint): string[] {
  const warning = privateWarning(request);
  return [
    paint('bold', `? ${inertLine(hostQuestion(request))}`),
    ...(warning ? [paint('yellow', `  ${inertLine(warning)}`)] : []),
  ];
}

export function refusalLines(traffic: Traffic[], paint: Paint): string[] {
  const flags = missingRules(traffic).map((rule) => `--allow-host ${shellWord(rule)}`);
  if (flags.length === 0) return [];
  const rest = flags.length > MAX_FLAGS ? ` (and ${flags.length - MAX_FLAGS} more)` : '';
  return [
    `${paint('yellow', 'Connections were refused. If you trust them, add:')} ${flags.slice(0, MAX_FLAGS).join(' ')}${rest}`,
  ];
}
