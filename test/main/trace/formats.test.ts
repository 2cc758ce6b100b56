import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { outputOf, setUp } from '../../support/harness.ts';

// Each file in formats/ was written by the version that introduced its format. None may be rewritten.
test('a database of format 1 opens whole', async () => {
  const world = await setUp();
  mkdirSync(world.home);
  copyFileSync(join(import.meta.dirname, 'formats/1.db'), join(world.home, 'caisson.db'));
  const { api } = world.open();

  const [session] = await api.sessions.list({});
  expect(session).toMatchObject({
    project: '/projects/example',
    title: 'Add a second line.',
    state: 'done',
    steps: 5,
  });
  const id = session!.sessionId;
  expect((await api.steps.list({ id })).map(({ action, outcome }) => `${action} ${outcome.status}`)).toEqual([
    'bash ok',
    'propose_plan ok',
    'bash ok',
    'check ok',
    'check ok',
  ]);
  expect((await outputOf(api, id, 3)).toString().split('\r\n')).toHaveLength(1001);
  const patch = await Array.fromAsync(await api.review.patch({ id }));
  expect(patch.map(atob).join('')).toContain('@@ -1,1 +1,2 @@\n one\n+two\n');
});
