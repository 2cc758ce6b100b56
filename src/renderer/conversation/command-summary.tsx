import { commandStepOf, HOSTS_TRIED, NO_HOST_TRIED, NOTHING_CHANGED } from '../../shared/command-turn.ts';
import { count } from '../../shared/format.ts';
import { FileChanges } from '../files/file-changes.tsx';
import { TrafficList } from '../network/traffic-list.tsx';
import { useSession } from '../session/context.ts';

/** What the user's own command changed, and which hosts it tried. */
export function CommandSummary() {
  const { view } = useSession();
  const step = view.turn?.ending && commandStepOf(view);
  if (!step) return null;
  const { files, network } = step.outcome;
  return (
    <section aria-label="Summary" className="mb-2 space-y-1.5 rounded-xl border bg-panel px-4 py-3">
      <p className="font-medium">
        {files.length > 0 ? `It changed ${count(files.length, 'file')}` : NOTHING_CHANGED}
      </p>
      <FileChanges changes={files} />
      <p className="font-medium">{network.length > 0 ? HOSTS_TRIED : NO_HOST_TRIED}</p>
      <TrafficList traffic={network} />
    </section>
  );
}
