import type { Settings } from '../../shared/commands.ts';
import { NETWORK_MODES, type NetworkMode } from '../../shared/hosts.ts';
import { MODE_MEANINGS, splitRules } from '../../shared/network-text.ts';
import { Field } from '../ui/form.tsx';

/** `hosts` is as typed. */
export interface NetworkDraft {
  mode: NetworkMode;
  hosts: string;
}

export const CLOSED_NETWORK: NetworkDraft = { mode: 'ask', hosts: '' };

export const isChanged = ({ mode, hosts }: NetworkDraft): boolean =>
  mode !== CLOSED_NETWORK.mode || hosts !== '';

export const networkOf = (draft: NetworkDraft): Settings['network'] =>
  isChanged(draft) ? { mode: draft.mode, allow: splitRules(draft.hosts) } : undefined;

export function ModeSelect({ mode, onChange }: { mode: NetworkMode; onChange: (mode: NetworkMode) => void }) {
  return (
    <div className="flex items-center gap-2">
      <select
        aria-label="Network mode"
        className="input w-auto shrink-0"
        value={mode}
        onChange={({ target }) => onChange(NETWORK_MODES[target.selectedIndex] ?? mode)}
      >
        {NETWORK_MODES.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <p className="text-xs text-soft">{MODE_MEANINGS[mode]}</p>
    </div>
  );
}

export function NetworkFields({
  draft,
  onChange,
}: {
  draft: NetworkDraft;
  onChange: (draft: NetworkDraft) => void;
}) {
  return (
    <>
      <Field
        label="Hosts to permit"
        placeholder="npm, pypi, example.com:8443, *.example.org"
        value={draft.hosts}
        onChange={(hosts) => onChange({ ...draft, hosts })}
      />
      <ModeSelect mode={draft.mode} onChange={(mode) => onChange({ ...draft, mode })} />
    </>
  );
}
