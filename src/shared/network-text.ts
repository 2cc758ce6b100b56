// How both doors speak of the network. Hosts come from a sandbox, so the caller makes these inert.
import { count, formatBytes } from './format.ts';
import {
  addTraffic,
  formatTarget,
  HOST_PRESETS,
  type HostDecision,
  type HostRequest,
  type NetworkMode,
  type Traffic,
} from './hosts.ts';
import type { Step } from './session-view.ts';

export const MODE_MEANINGS: Record<NetworkMode, string> = {
  ask: 'only permitted hosts; a new one asks you',
  open: 'any public host, all recorded',
  away: 'only permitted hosts; a new one is refused',
};

export const DECISION_LABELS: Record<HostDecision, string> = {
  once: 'Once',
  session: 'This session',
  project: 'This project',
  no: 'No',
};

export const hostQuestion = (request: HostRequest): string =>
  `Let the sandbox connect to ${formatTarget(request)}?`;

export function privateWarning({ host, port, address }: HostRequest): string | null {
  if (address === null) return null;
  const place = 'on this machine or its local network';
  return address === host
    ? `That is a private address, ${place}.`
    : `It leads to the private address ${formatTarget({ host: address, port })}, ${place}. Yes permits both.`;
}

/** A preset is followed by the hosts that it stands for. */
export function describeRule(rule: string): string {
  const hosts = HOST_PRESETS.get(rule);
  return hosts ? `${rule} (${hosts.join(', ')})` : rule;
}

export const describeRules = (rules: string[]): string => rules.map(describeRule).join(', ');

export const splitRules = (typed: string): string[] => typed.split(/[\s,]+/).filter(Boolean);

/** `inAdvance` is the door's name for approving plans unseen. */
export const planGrant = (inAdvance: string): string =>
  `Approving the plan grants these hosts for the session; ${inAdvance} does not.`;

export function describeVerdict({ allowed, error, connections, sent, received }: Traffic): string {
  const times = connections > 1 ? `, ${count(connections, 'connection')}` : '';
  if (!allowed) return `refused${times}`;
  return `allowed${times}, ${formatBytes(sent)} sent, ${formatBytes(received)} received${error ? `. ${error}` : ''}`;
}

export const trafficOf = (steps: Step[]): Traffic[] =>
  steps.flatMap(({ outcome }) => outcome.network).reduce(addTraffic, []);

/** The rules that would have let the refused connections through, with the private address that a refusal names. */
export function missingRules(traffic: Traffic[]): string[] {
  const rules = traffic
    .filter(({ allowed }) => !allowed)
    .map(({ host, address = host, port }) =>
      [host, address].map((name) => formatTarget({ host: name, port })),
    );
  return [...new Set(rules.flat())];
}
