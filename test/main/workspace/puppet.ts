import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { setUp } from '../../support/harness.ts';
import type { Files } from '../../support/scratch.ts';
import { bash, say } from '../../support/script.ts';
import type { Turn } from '../../support/strict-providers/index.ts';

/** A session whose agent does, in each turn, what the test says then. */
export async function puppet(files: Files, prepare?: (project: string) => void) {
  const queue: Turn[] = [];
  const world = await setUp(() => queue.shift() ?? say('Done.'), files);
  prepare?.(world.project);
  const session = await world.session();
  return {
    ...world,
    ...session,
    read: (path: string) => readFileSync(join(world.project, path), 'utf8'),
    /** Gives the response of the turn's step. */
    async turn(step: string | Turn = 'true') {
      queue.push(typeof step === 'string' ? bash(step) : step);
      const view = await session.send();
      expect(view.turn?.ending).toEqual({ status: 'done' });
      return view.steps.at(-1)?.response ?? '';
    },
  };
}
