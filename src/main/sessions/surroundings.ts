import type { Models } from '../models/models.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import type { Presence } from '../tools/tool.ts';
import type { Store } from '../trace/store.ts';

/** What all sessions of one process share. */
export interface Surroundings {
  store: Store;
  sandboxes: Sandboxes;
  models: Models;
  resources: string;
  presence: Presence;
}

/** A shorter "key" is a placeholder, and masking it would mangle ordinary words. */
const SHORTEST_KEY = 12;

export const keysOf = ({ models }: Surroundings): string[] =>
  models.secrets().filter((key) => key.length >= SHORTEST_KEY);
