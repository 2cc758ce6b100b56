import { useState } from 'react';
import type { Checkup } from '../../shared/contract.ts';
import { inert, plainText } from '../../shared/terminal-text.ts';
import { api } from '../api/connection.ts';
import { useAction } from '../api/use-action.ts';
import { ModelDialog } from '../pickers/model-dialog.tsx';
import { Button } from '../ui/button.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { Failure, Notice } from '../ui/notice.tsx';

interface CheckupsProps {
  missing: Checkup[];
  onPickModel: (model: string) => void;
  onChange: () => void;
}

/** What is missing, each with the way to mend it. */
export function Checkups({ missing, onPickModel, onChange }: CheckupsProps) {
  const hasEngine = !missing.some(({ name }) => name === 'Engine');
  return missing.map(({ name, status, detail }) => {
    if (name === 'Model')
      return <NoModel key={name} advice={detail} onPick={onPickModel} onChange={onChange} />;
    if (status === 'later') return hasEngine && <NoImage key={name} onChange={onChange} />;
    return (
      <Notice key={name} tone="warn" actions={<Button onClick={onChange}>Look again</Button>}>
        <h2 className="font-medium">{name}</h2>
        {inert(detail)}
      </Notice>
    );
  });
}

function NoModel(props: { advice: string; onPick: (model: string) => void; onChange: () => void }) {
  const { advice, onPick, onChange } = props;
  const [isPicking, setPicking] = useState(false);
  const close = () => {
    setPicking(false);
    onChange();
  };
  return (
    <>
      <Notice tone="warn" actions={<Button onClick={() => setPicking(true)}>Set up a model</Button>}>
        <h2 className="font-medium">No model is set up</h2>
        <p>
          It takes an API key (not a chat subscription), or a local Ollama, LM Studio or llama.cpp server.
        </p>
        <Disclosure summary="From a terminal">
          <p className="text-xs">{inert(advice)}</p>
        </Disclosure>
      </Notice>
      {isPicking && <ModelDialog current={null} onPick={onPick} onClose={close} />}
    </>
  );
}

function NoImage({ onChange }: { onChange: () => void }) {
  const { run, busy, error } = useAction();
  const [progress, setProgress] = useState('Waiting for the build…');
  const build = () =>
    run(async () => {
      for await (const line of await api.system.prepare()) setProgress(plainText(line));
      onChange();
    });
  return (
    <>
      <Notice
        actions={
          <Button disabled={busy} onClick={build}>
            Build now
          </Button>
        }
      >
        The sandbox image is built on first use, which takes a few minutes.
        {busy && <p className="truncate font-mono text-xs text-soft">{progress}</p>}
      </Notice>
      <Failure error={error} />
    </>
  );
}
