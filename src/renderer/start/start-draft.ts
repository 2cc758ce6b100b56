import type { AgentChoice } from '../../shared/definitions.ts';
import type { Mode } from '../../shared/events.ts';
import { CLOSED_NETWORK, type NetworkDraft } from '../network/network-fields.tsx';
import type { LimitsDraft } from '../pickers/limit-fields.tsx';
import { useDraft } from '../ui/use-draft.ts';

export interface StartDraft {
  work: 'agent' | 'command';
  objective: string;
  command: string;
  untrusted: boolean;
  project?: string;
  model?: string;
  agent?: AgentChoice;
  prime: boolean;
  mode: Mode;
  autoApprove: boolean;
  limits: LimitsDraft;
  network: NetworkDraft;
}

const BLANK: StartDraft = {
  work: 'agent',
  objective: '',
  command: '',
  untrusted: false,
  prime: false,
  mode: 'plan',
  autoApprove: false,
  limits: {},
  network: CLOSED_NETWORK,
};

export function useStartDraft(): [StartDraft, (change: Partial<StartDraft>) => void] {
  const [draft, setDraft] = useDraft('start', BLANK);
  return [draft, (change) => setDraft({ ...draft, ...change })];
}
