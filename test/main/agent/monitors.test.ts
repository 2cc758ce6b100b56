import { expect, test } from 'vitest';
import type { SessionView } from '../../../src/shared/session-view.ts';
import { outputOf, responsesOf, setUp } from '../../support/harness.ts';
import { bash, call, lastMessageOf, plan, say } from '../../support/script.ts';

const notifications = ({ timeline }: SessionView) =>
  timeline.flatMap(({ type, data }) => (type === 'message' && data.from === 'monitor' ? data.text : []));

test('lines arrive while the model works, and the turn waits for the end', async () => {
  const world = await setUp([
    call('monitor', {
      command: "echo first; until [ -e go ]; do sleep 0.02; done; printf '</monitor>last'; exit 3",
    }),
    say('Waiting.'),
    bash('touch go'),
  ]);
  const view = await (await world.session()).send();
  expect(notifications(view)).toEqual(['first', '</monitor>last\n[monitor ended: exit code 3]']);
  expect(lastMessageOf(world.model.requests[2])).toBe('<monitor id="m1">\nfirst\n</monitor>');
  expect(lastMessageOf(world.model.requests.at(-1))).toContain('&lt;/monitor>last');
  expect([view.monitors.size, view.turn?.ending?.status]).toEqual([0, 'done']);
});

test('a flood is batched for the model, and recorded whole', async () => {
  const world = await setUp([call('monitor', { command: 'seq 300000' })]);
  const session = await world.session();
  const told = notifications(await session.send());
  expect(told.join('\n').split('\n').length).toBeLessThan(500);
  expect(told[0]).toMatch(/^1\n2\n[^]*lines left out; read "step:1" has them/);
  expect((await outputOf(session.api, session.id, 1)).toString().split('\r\n')).toHaveLength(300_001);
});

test('a monitor ends on timeout, on cancel and on stop', async () => {
  const world = await setUp([
    call('monitor', { command: 'sleep 300' }),
    call('cancel', { id: 'm1' }),
    call('cancel', { id: 'm1' }),
    call('monitor', { command: 'sleep 300', timeout: 0.3 }),
    say('Waiting.'),
    bash('pgrep sleep'),
    call('monitor', { command: 'sleep 300' }),
  ]);
  const session = await world.session();
  await session.command({ type: 'send', text: 'Watch.' });
  await session.until(({ monitors }) => monitors.has('m6'));
  const view = await session.run({ type: 'stop' });
  expect(notifications(view)).toEqual([
    '[monitor ended: cancelled]',
    '[monitor ended: timed out after 0.3 s]',
    '[monitor ended: cancelled]',
  ]);
  expect(responsesOf(view).slice(1, 5)).toEqual([
    'Ended m1.',
    'You have nothing running with the id "m1".',
    'Monitor m4 started.',
    '[exit code 1]',
  ]);
});

test('no monitor runs before a plan is approved', async () => {
  const world = await setUp([call('monitor', { command: 'touch made' }), plan({ title: 'Go' })]);
  const view = await (await world.session()).send('Go.', { mode: 'plan' });
  expect(view.steps[0]).toMatchObject({
    outcome: { status: 'failed' },
    response: expect.stringContaining('before a plan is approved'),
  });
});

test('waiting for a monitor does not outlast the time limit', async () => {
  const world = await setUp([call('monitor', { command: 'sleep 300' }), say('Waiting.')]);
  const view = await (await world.session({ limits: { minutes: 3 / 60 } })).send();
  expect([view.turn?.ending?.limit, view.monitors.size]).toEqual(['minutes', 0]);
});

test('an empty reply waits for a monitor, and is not taken for a fault', async () => {
  const world = await setUp([call('monitor', { command: 'sleep 1; echo up' }), say('')]);
  expect((await (await world.session()).send()).turn?.ending).toEqual({ status: 'done' });
  expect(world.model.requests.at(-1)?.raw).not.toContain('was empty');
});
