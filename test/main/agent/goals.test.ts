import { expect, test } from 'vitest';
import { type SessionView, stateOf } from '../../../src/shared/session-view.ts';
import { responsesOf, setUp } from '../../support/harness.ts';
import { bash, call, lastMessageOf, say } from '../../support/script.ts';

const finish = (status: string, reason = 'Because.') => call('finish_goal', { status, reason });
const ending = (view: SessionView) => [stateOf(view), view.goal?.status];

test('a goal keeps the agent working, and is complete only when its check exits 0', async () => {
  const world = await setUp([
    say('I might stop here.'),
    finish('complete'),
    bash('touch done'),
    finish('complete'),
    say('Finished.'),
  ]);
  const view = await (await world.session()).run({ type: 'goal.set', text: 'Make it so.', check: 'ls done' });
  expect(lastMessageOf(world.model.requests[1])).toContain('Keep working toward this goal: Make it so.');
  expect(view.steps.map(({ outcome }) => outcome.exitCode)).toEqual([2, 0, 0]);
  expect(responsesOf(view)[0]).toMatch(/^The goal is not complete: `ls done` failed\.\nls: cannot access/);
  expect(ending(view)).toEqual(['done', 'complete']);
});

test('a goal ends blocked when the agent says so, or only talks', async () => {
  const session = await (await setUp([finish('blocked', 'I need a password.')])).session();
  const said = await session.run({ type: 'goal.set', text: 'Log in.' });
  expect(said.turn?.ending).toEqual({ status: 'blocked', reason: 'I need a password.' });
  expect(ending(await session.send('Just say hello.'))).toEqual(['done', 'blocked']);

  const talked = await session.run({ type: 'goal.control', action: 'resume' });
  expect(ending(talked)).toEqual(['blocked', 'blocked']);
  expect(talked.goal?.reason).toContain('without working on the goal');
});

test('a goal ends at its token limit, and resumes with a new allowance', async () => {
  const costly = { ...call('ls'), usage: { input: 600, cached: 0, output: 0 } };
  const small = { usage: { input: 1, cached: 0, output: 0 } };
  const session = await (
    await setUp([costly, costly, costly, { ...finish('complete'), ...small }])
  ).session();
  const view = await session.run({ type: 'goal.set', text: 'Look.', tokens: 1000 });
  expect([...ending(view), view.goal?.usedTokens]).toEqual(['limit', 'limit', 1200]);
  expect(ending(await session.run({ type: 'resume' }))).toEqual(['done', 'complete']);
});

test('a goal can be paused mid-step, resumed after a restart, and cleared', async () => {
  const world = await setUp([bash('echo up; sleep 300'), finish('complete')]);
  const first = await world.session();
  await first.command({ type: 'goal.set', text: 'Wait.' });
  await first.until(({ steps }) => steps[0]?.outcome.outputBytes);
  expect(ending(await first.run({ type: 'goal.control', action: 'pause' }))).toEqual(['stopped', 'paused']);
  await first.close();

  const session = world.open().attach(first.id);
  expect(ending(await session.run({ type: 'goal.control', action: 'resume' }))).toEqual(['done', 'complete']);
  expect((await session.run({ type: 'goal.control', action: 'clear' })).goal).toBeNull();
});

test('under --prime, a reply hands the goal in for its check', async () => {
  const world = await setUp([say('Done?'), call('python', { code: "open('done', 'w').close()" })]);
  const view = await (
    await world.session({ prime: true })
  ).run({ type: 'goal.set', text: 'Make it.', check: 'ls done' });
  expect(view.steps.map(({ action, outcome }) => `${action} ${outcome.exitCode}`)).toEqual([
    'check 2',
    'python 0',
    'check 0',
  ]);
  expect(ending(view)).toEqual(['done', 'complete']);
});

test('a goal whose check is broken after it was declared complete is not complete', async () => {
  const world = await setUp([
    bash('touch done'),
    finish('complete'),
    bash('rm done'),
    say('All good.'),
    finish('blocked'),
  ]);
  const view = await (await world.session()).run({ type: 'goal.set', text: 'Make it.', check: 'ls done' });
  expect(view.steps[3]).toMatchObject({ action: 'check', outcome: { exitCode: 2 } });
  expect(ending(view)).toEqual(['blocked', 'blocked']);
});
