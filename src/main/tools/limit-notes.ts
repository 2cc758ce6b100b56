import type { StepStatus } from '../../shared/events.ts';
import { describeHit } from '../../shared/format.ts';
import type { ExecResult } from '../../shared/guest-protocol.ts';
import type { LimitHit, ResourceName } from '../../shared/resources.ts';

const SEQUELS: Partial<Record<ResourceName, string>> = {
  processes: '. All running commands and background jobs were ended',
  disk: '. All running commands and background jobs were ended. Delete files in /workspace, ~ or /tmp before writing more',
};

const noteOn = (hit: LimitHit) => describeHit(hit) + (SEQUELS[hit.name] ?? '');

/** The limit to name in a command's outcome, and what to tell the model of all that were hit. */
export function explainLimits(
  { hits, earlierHits }: ExecResult,
  killed?: { status: StepStatus; limit?: LimitHit },
): { limit: LimitHit | undefined; limitNotes: string[] } {
  // The limit on CPU only slows a command, which matters when that cost it its time.
  const felt = hits.filter(({ name }) => name !== 'cpus' || killed?.status === 'timeout');
  if (killed?.limit) felt.unshift(killed.limit);
  const earlier = earlierHits.map((hit) => `before this step, a background job was ${noteOn(hit)}`);
  return { limit: felt[0], limitNotes: [...felt.map(noteOn), ...earlier] };
}
