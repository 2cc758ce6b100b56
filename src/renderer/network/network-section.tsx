import { X } from 'lucide-react';
import { useCallback, useState } from 'react';
import type { Settings } from '../../shared/commands.ts';
import { describeRule, splitRules } from '../../shared/network-text.ts';
import { inertLine } from '../../shared/terminal-text.ts';
import { api } from '../api/connection.ts';
import { useAction } from '../api/use-action.ts';
import { useQuery } from '../api/use-query.ts';
import { useSession } from '../session/context.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Form } from '../ui/form.tsx';
import { Failure } from '../ui/notice.tsx';
import { Section, Tag } from '../ui/section.tsx';
import { ModeSelect } from './network-fields.tsx';
import { TrafficList } from './traffic-list.tsx';

export function NetworkSection() {
  const { view, command } = useSession();
  const { project, network } = view;
  const { run, error } = useAction();
  const [typed, setTyped] = useState('');
  // An answer to a held connection may have added a rule to the project.
  const ofProject = useQuery(
    useCallback(() => api.network.projectHosts({ project }), [project]),
    network.requests[0]?.id ?? 0,
  );
  const change = (given: Settings['network']) =>
    command({ type: 'configure', network: given }).then(ofProject.reload);
  const rules = [
    ...network.hosts.map((rule) => ({ rule, scope: 'session' })),
    ...(ofProject.data ?? []).map((rule) => ({ rule, scope: 'project' })),
  ];
  return (
    <Section title="Network">
      <ModeSelect mode={network.mode} onChange={(mode) => run(() => change({ mode }))} />
      {rules.map(({ rule, scope }) => (
        <div key={`${scope} ${rule}`} className="flex items-center gap-1">
          <span className="code flex-1">{inertLine(describeRule(rule))}</span>
          <Tag>{scope}</Tag>
          <IconButton
            icon={X}
            label={`Revoke ${inertLine(rule)}`}
            onClick={() => run(() => change({ revoke: [rule] }))}
          />
        </div>
      ))}
      <Form
        className="flex items-center gap-1"
        onSubmit={() => run(() => change({ allow: splitRules(typed) }).then(() => setTyped('')))}
      >
        <input
          aria-label="Host to permit"
          className="input"
          placeholder="Host or preset"
          spellCheck={false}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button type="submit" disabled={!typed.trim()}>
          Permit
        </Button>
      </Form>
      <Failure error={error ?? ofProject.error} />
      <TrafficList traffic={network.traffic} />
    </Section>
  );
}
