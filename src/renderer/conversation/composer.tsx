import { Bot, Cpu } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import type { Command } from '../../shared/commands.ts';
import type { Mode } from '../../shared/events.ts';
import { agentOf, awaitsApproval } from '../../shared/session-view.ts';
import { useAction } from '../api/use-action.ts';
import { AgentDialog, agentLabel } from '../pickers/agent-dialog.tsx';
import { ModeSwitch } from '../pickers/mode-switch.tsx';
import { ModelDialog } from '../pickers/model-dialog.tsx';
import { PickerButton } from '../pickers/picker-button.tsx';
import { isTurnOpen, useSession } from '../session/context.ts';
import { Button } from '../ui/button.tsx';
import { MessageBox } from '../ui/message-box.tsx';
import { Failure } from '../ui/notice.tsx';
import { useShortcut } from '../ui/shortcuts.ts';
import { useDraft } from '../ui/use-draft.ts';

export function Composer() {
  const { id, view, state, command } = useSession();
  const [nextMode, setNextMode] = useDraft<Mode | null>(`mode ${id}`, null);
  const { config } = agentOf(view);
  const isOpen = isTurnOpen(state);
  if (view.turn?.command && isOpen) return null;
  if (!config) {
    return (
      <SendBox
        draftKey={`command ${id}`}
        placeholder="Run another command…"
        commandFor={(text) => ({ type: 'run', command: text })}
      />
    );
  }

  const lastMode = view.turn?.mode ?? 'plan';
  const mode = config.prime ? 'direct' : isOpen ? lastMode : (nextMode ?? lastMode);
  const agent = { name: config.definition.name, prime: config.prime };
  const whileWaiting = view.question ? 'Or answer in one message…' : 'Say what to change in the plan…';
  const whileOpen = view.question || awaitsApproval(view) ? whileWaiting : 'Steer the run…';
  return (
    <SendBox
      draftKey={`message ${id}`}
      placeholder={isOpen ? whileOpen : 'What next?'}
      commandFor={(text) => ({ type: 'send', text, mode })}
    >
      <ModeSwitch mode={mode} disabled={isOpen || config.prime} onChange={setNextMode} />
      <PickerButton icon={Bot} name="Agent" value={agentLabel(agent)} disabled={isOpen}>
        {(close) => (
          <AgentDialog
            project={view.project}
            untrusted={view.untrusted}
            current={agent}
            onPick={(pick) => command({ type: 'configure', ...pick })}
            onClose={close}
          />
        )}
      </PickerButton>
      <PickerButton icon={Cpu} name="Model" value={config.model}>
        {(close) => (
          <ModelDialog
            current={config.model}
            onPick={(model) => command({ type: 'configure', model })}
            onClose={close}
          />
        )}
      </PickerButton>
    </SendBox>
  );
}

export function SubagentComposer({ agent }: { agent: string }) {
  const { id, view, give } = useSession();
  if (agentOf(view, agent).ending) return null;
  return (
    <SendBox
      draftKey={`message ${id} ${agent}`}
      placeholder={`Steer ${agent}…`}
      commandFor={(text) => ({ type: 'steer', agent, text })}
    >
      <Button look="quiet" onClick={() => give({ type: 'stop', id: agent })}>
        Stop this sub-agent
      </Button>
    </SendBox>
  );
}

interface SendBoxProps {
  draftKey: string;
  placeholder: string;
  commandFor: (text: string) => Command;
  children?: ReactNode;
}

function SendBox({ draftKey, placeholder, commandFor, children }: SendBoxProps) {
  const { command, isJustOpened } = useSession();
  const { run, busy, error } = useAction();
  const [text, setText] = useDraft(draftKey, '');
  const box = useRef<HTMLTextAreaElement>(null);
  useShortcut('/', () => box.current?.focus());
  const send = () => {
    if (busy) return;
    run(async () => {
      await command(commandFor(text));
      // What was typed meanwhile stays.
      setText((box.current?.value ?? '').replace(text, ''));
    });
  };
  return (
    <>
      <Failure error={error} />
      <MessageBox
        ref={box}
        autoFocus={isJustOpened}
        aria-label="Message"
        placeholder={placeholder}
        value={text}
        onChange={setText}
        onSend={send}
      >
        {children}
        <Button className="ml-auto" disabled={busy || !text.trim()} onClick={send}>
          Send
        </Button>
      </MessageBox>
    </>
  );
}
