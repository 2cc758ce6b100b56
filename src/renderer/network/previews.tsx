import { ExternalLink } from 'lucide-react';
import { requestPreview } from '../../shared/preview.ts';
import { api } from '../api/connection.ts';
import { useAction } from '../api/use-action.ts';
import { useSession } from '../session/context.ts';
import { Few } from '../ui/bounded.tsx';
import { Button } from '../ui/button.tsx';
import { Failure } from '../ui/notice.tsx';
import { Section } from '../ui/section.tsx';

/** A page of the sandbox's opens on the click itself, never because an event names it. */
export function Previews() {
  const { id, view } = useSession();
  const { run, error } = useAction();
  if (view.network.ports.length === 0) return null;
  const open = (port: number) =>
    run(async () =>
      window.open(await requestPreview(api, id, port, view.seq), '_blank', 'noopener,noreferrer'),
    );
  return (
    <Section title="Preview">
      <div className="flex flex-wrap gap-1.5">
        <Few items={view.network.ports} first={6}>
          {({ port }) => (
            <Button key={port} icon={ExternalLink} title="Open in your browser" onClick={() => open(port)}>
              Port {port}
            </Button>
          )}
        </Few>
      </div>
      <Failure error={error} />
    </Section>
  );
}
