import { Radar } from 'lucide-react';
import { useState } from 'react';
import type { LocalServer } from '../../shared/models.ts';
import { inertLine } from '../../shared/terminal-text.ts';
import { api } from '../api/connection.ts';
import { useAction } from '../api/use-action.ts';
import { useQuery } from '../api/use-query.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Checkbox, Field, Form } from '../ui/form.tsx';
import { Failure } from '../ui/notice.tsx';
import { ProviderRow } from './provider-row.tsx';

const loadSetup = () => api.models.setup();

interface ModelDialogProps {
  current: string | null;
  onPick: (model: string) => Promise<unknown> | void;
  onClose: () => void;
}

export function ModelDialog({ current, onPick, onClose }: ModelDialogProps) {
  const setup = useQuery(loadSetup);
  const action = useAction();
  const [typed, setTyped] = useState('');
  const [makeDefault, setMakeDefault] = useState(false);
  const [servers, setServers] = useState<LocalServer[] | null>(null);

  const pick = (model: string) =>
    action.run(async () => {
      await onPick(makeDefault ? await api.models.setDefault({ model }) : model);
      onClose();
    });
  const choices = (models: string[]) => (
    <div className="flex flex-wrap gap-1.5">
      {models.map((model) => (
        <button
          key={model}
          type="button"
          aria-current={model === current}
          onClick={() => pick(model)}
          className="choice code border aria-[current=true]:border-accent"
        >
          {inertLine(model.slice(model.indexOf('/') + 1))}
        </button>
      ))}
    </div>
  );
  // A server of the user's own is offered a key only once it has an address.
  const providers = setup.data?.providers.filter(
    ({ models, ready, keyVariable }) => models.length > 0 || (ready && keyVariable !== null),
  );

  return (
    <Dialog title="Model" onClose={onClose}>
      <Form onSubmit={() => pick(typed.trim())} className="flex items-end gap-2">
        <Field
          data-first
          label="Any model, by name"
          placeholder="provider/id"
          value={typed}
          onChange={setTyped}
        />
        <Button type="submit" disabled={!typed.trim()}>
          Use
        </Button>
      </Form>
      <Checkbox
        label="Make it the default for new sessions"
        checked={makeDefault}
        onChange={setMakeDefault}
      />
      <Failure error={action.error ?? setup.error} />
      <div className="flex items-center gap-3 border-t pt-3">
        <Button
          icon={Radar}
          disabled={action.busy}
          onClick={() => action.run(async () => setServers(await api.models.findLocal()))}
        >
          Find local servers
        </Button>
        <p className="text-xs text-soft">
          {servers?.length === 0 && 'None answered. Start one: '}Ollama, LM Studio or llama.cpp.
        </p>
      </div>
      {servers?.map(({ provider, label, url, models }) => (
        <section key={provider} aria-label={label} className="space-y-1.5">
          <h3 className="font-medium">
            {label} <span className="text-xs font-normal text-soft">{url}</span>
          </h3>
          {models.length > 0 ? choices(models) : <p className="text-soft">It has no model loaded.</p>}
        </section>
      ))}
      <div className="divide-y border-y">
        {providers?.map((provider) => (
          <ProviderRow key={provider.id} provider={provider} onChange={setup.reload}>
            {provider.ready && provider.models.length > 0 && choices(provider.models)}
          </ProviderRow>
        ))}
      </div>
      <p className="text-xs text-soft">
        For another server, start Caisson with OPENAI_COMPATIBLE_BASE_URL set, and name openai-compatible/ID.
      </p>
    </Dialog>
  );
}
