import { RESOURCE_NAMES, type Resources } from '../../shared/resources.ts';
import type { Trace } from '../trace/trace.ts';

/** Records the limits for the session's later containers, if `given` changes any. */
export function recordResources(trace: Trace, given: Partial<Resources> = {}): void {
  const current = trace.view.resources;
  const next = { ...current };
  for (const name of RESOURCE_NAMES) next[name] = given[name] ?? current[name];
  if (RESOURCE_NAMES.some((name) => next[name] !== current[name])) trace.append('sandbox.limited', next);
}
