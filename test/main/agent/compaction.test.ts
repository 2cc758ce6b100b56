import { expect, test } from 'vitest';
import { agentOf, stateOf } from '../../../src/shared/session-view.ts';
import { outputOf, setUp } from '../../support/harness.ts';
import { bash, call, messagesOf, plan, say, toolNamesOf } from '../../support/script.ts';
import { STRICT_MODELS, type StrictRequest } from '../../support/strict-providers/index.ts';

const OBJECTIVE = 'Rename "größe" —\n  keeping *every* space.';
const isSummary = (request: StrictRequest) => toolNamesOf(request).length === 0;

test('an overflow is survived, even when the summary overflows too, and what matters stays word for word', async () => {
  const script = [
    plan({ title: 'Write the file', check: 'test -f done.txt' }),
    call('todos', { todos: [{ text: 'Mind the gap', status: 'active' }] }),
    ...Array.from({ length: 8 }, (_, n) => bash(`seq ${n}0000 ${n}3000`)),
    { overflow: 20_000 },
    bash('touch done.txt'),
  ];
  const world = await setUp(async (request) => {
    if (isSummary(request))
      return request.raw.length > 6000 ? { overflow: 20_000 } : say('NOTES: counted a lot.');
    if (script.length === 3) await session.command({ type: 'send', text: 'Last word: no emoji.' });
    return script.shift() ?? say('Done.');
  });
  const session = await world.session();
  const view = await session.send(OBJECTIVE, { mode: 'plan', autoApprove: true });

  expect(stateOf(view)).toBe('done');
  expect(world.model.requests.filter(isSummary).length).toBeGreaterThan(1);
  const [, fresh, ...rest] = messagesOf(world.model.requests.at(-2));
  expect(rest).toEqual([]);
  for (const kept of [
    OBJECTIVE,
    'Write the file',
    'test -f done.txt',
    '[active] Mind the gap',
    'Last word: no emoji.',
    'NOTES: counted a lot.',
  ]) {
    expect(fresh?.content).toContain(kept);
  }
  expect(agentOf(view).contextWindow).toBe(20_000);
  expect((await outputOf(session.api, session.id, 4)).toString().split('\r\n')).toHaveLength(3002);
});

test('compaction comes before the window is full', async () => {
  const using = (input: number) => ({ ...call('ls'), usage: { input, cached: 0, output: 10 } });
  const script = [using(1000)];
  const world = await setUp(({ body }) => (body.tools ? (script.shift() ?? say('Done.')) : say('NOTES')));
  const session = await world.session({ model: STRICT_MODELS.anthropic });
  const window = agentOf(await session.send()).contextWindow!;
  script.push(using(Math.round(window * 0.7)), using(Math.round(window * 0.85)));
  const view = await session.send();

  expect(view.timeline.map(({ type }) => type).filter((type) => /step|reset/.test(type))).toEqual([
    'step.started',
    'step.started',
    'step.started',
    'context.reset',
  ]);
  expect(messagesOf(world.model.requests.at(-1))).toHaveLength(1);
});

test('a message that can never fit fails with advice, instead of looping', async () => {
  const world = await setUp(() => ({ overflow: 100 }));
  const view = await (await world.session()).send();
  expect(view.turn?.ending).toEqual({
    status: 'failed',
    reason: expect.stringContaining('Nothing is left to compact'),
  });
  expect(world.model.requests).toHaveLength(1);
});
